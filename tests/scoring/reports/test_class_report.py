"""Tests for the class report: highlights, vocabulary, passages and pagination."""

import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import WordList
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.reports import class_report
from tests.support.factories import EASY_TEXT, HARD_TEXT, SAMPLE_TEXTS, add_scored_text, add_text


def get_highlighted_segments(page, css_class):
    article = page.text[page.text.index("<article") :]
    return re.findall(rf'<mark class="[^"]*{css_class}[^"]*"[^>]*>(.*?)</mark>', article)


def get_report_page(client, text, **query):
    return client.get(text.get_absolute_url(), {"class": "Elementary", **query})


def get_displayed_words(page):
    article = re.search("<article.*</article>", page.text, re.DOTALL)[0]
    return html.unescape(re.sub("<[^>]+>", "", article)).split()


def test_vocabulary_excludes_proper_nouns_and_matches_by_lemma(teacher_client):
    sentences = "Amina visited Nairobi. Her sisters opened the biggest books."
    text = add_scored_text(f"{sentences} They saw hyenas. " * 3)
    page = get_report_page(teacher_client, text)
    assert set(get_highlighted_segments(page, "above-level")) == {"hyenas"}
    vocabulary = page.context["class_report"].vocabulary
    assert [entry[:2] for entry in vocabulary.suggested_entries] == [("hyena", 3)]
    assert vocabulary.known_word_ratio == pytest.approx(9 / 10)


def test_class_level_raises_coverage_and_reading_speed_and_persists_in_session(teacher_client):
    text = add_scored_text(HARD_TEXT)
    elementary_report, advanced_report = (
        get_report_page(teacher_client, text, **{"class": name}).context["class_report"]
        for name in ("Elementary", "Advanced")
    )
    assert (
        elementary_report.vocabulary.known_word_ratio < advanced_report.vocabulary.known_word_ratio
    )
    assert elementary_report.reading_time_minutes > advanced_report.reading_time_minutes
    next_page = teacher_client.get(add_scored_text().get_absolute_url())
    assert next_page.context["class_report"].class_level.name == "Advanced"


def test_report_highlights_expressions_grammar_and_hardest_sentence(teacher_client):
    hardest_sentence = (
        "Notwithstanding considerable bureaucratic opposition, the committee persevered."
    )
    extra_paragraph = (
        f"She gave the plan up. It was a piece of cake. He hasn’t eaten yet. {hardest_sentence}"
    )
    page = get_report_page(
        teacher_client,
        add_scored_text(f"{EASY_TEXT}\n\n{extra_paragraph}"),
        grammar="present-perfect",
    )
    assert {"gave", "up"} <= set(get_highlighted_segments(page, "expression"))
    assert "piece of cake" in "".join(get_highlighted_segments(page, "expression"))
    assert "".join(get_highlighted_segments(page, "grammar")).replace("n’t ", "") == "haseaten"
    assert hardest_sentence in "".join(get_highlighted_segments(page, "hard-sentence"))
    grammar_counts = page.context["class_report"].grammar_counts
    assert {pattern.key: count for pattern, count in grammar_counts}["present-perfect"] == 1


def test_grammar_card_lists_points_above_the_class_first(teacher_client):
    text = add_scored_text(f"{EASY_TEXT}\n\nThere is a cat. Never have I seen such a cat.")
    page = get_report_page(teacher_client, text, **{"class": "Intermediate"})
    card = page.text.partition("Grammar in it")[2]
    above_class, _, other_points = card.partition("At this class’s level or below")
    assert "Above this class" in above_class
    assert "Inversion (Advanced)" in above_class
    assert "There is / there are (Beginner)" in other_points


def test_long_text_has_paragraph_levels_and_easiest_passage(teacher_client):
    easy_paragraph = " ".join(EASY_TEXT.split())
    text = add_scored_text(f"{HARD_TEXT}\n\n{easy_paragraph}\n\n{SAMPLE_TEXTS[15]}")
    levels = {
        re.sub("<[^>]+>", "", paragraph.html)[:20]: paragraph.level.number
        for paragraph in get_report_page(teacher_client, text)
        .context["class_report"]
        .iter_paragraphs()
        if paragraph.level
    }
    assert levels.pop(easy_paragraph[:20]) < min(levels.values())
    assert (
        get_displayed_words(
            get_report_page(teacher_client, text, passage=len(easy_paragraph.split()))
        )
        == easy_paragraph.split()
    )


def test_report_pages_concatenate_to_full_text(teacher_client, monkeypatch):
    monkeypatch.setattr(class_report, "WORDS_PER_PAGE", 80)
    text = add_scored_text(f"1. “Start” — here!\n{HARD_TEXT}\n* * *")
    page_count = (
        get_report_page(teacher_client, text).context["class_report"].page.paginator.num_pages
    )
    pages = [
        get_displayed_words(get_report_page(teacher_client, text, page=index + 1))
        for index in range(page_count)
    ]
    assert page_count > 1
    assert [word for page in pages for word in page] == text.body.split()


def test_report_shows_body_of_unanalysed_text(teacher_client):
    assert (
        get_displayed_words(get_report_page(teacher_client, add_text(), passage=30))
        == EASY_TEXT.split()
    )


def test_word_list_overrides_estimated_word_levels(admin_client):
    text = add_scored_text("The hyenas ate the bread near the house. " * 4)
    upload = SimpleUploadedFile("ours.csv", b"Word;CEFR\nHyena;A1\nbread;b2\n")
    admin_client.post("/settings/words/", {"file": upload})
    assert set(get_highlighted_segments(get_report_page(admin_client, text), "above-level")) == {
        "bread"
    }
    admin_client.post(f"/settings/words/{WordList.objects.get().pk}/remove/")
    assert set(get_highlighted_segments(get_report_page(admin_client, text), "above-level")) == {
        "hyenas"
    }


def test_word_list_without_levels_requires_level_field(admin_client):
    for level, expected_count in [("", 0), ("Beginner", 1)]:
        upload = SimpleUploadedFile("ours.txt", b"hyena\nzebra\n")
        admin_client.post("/settings/words/", {"file": upload, "level": level})
        assert WordList.objects.count() == expected_count


def test_html_in_body_and_metadata_is_escaped_on_every_page(teacher_client):
    markup = '"><img src=x onerror=alert(1)>'
    metadata = dict.fromkeys(("title", "author", "url", "licence", "tags", "collection"), markup)
    text = add_scored_text(
        f"{markup} {HARD_TEXT} {markup}", added_by=teacher_client.user, **metadata
    )
    similar_text = add_scored_text(f"{HARD_TEXT} More.", publisher_difficulty=1)
    paths = [f"/texts/{text.pk}/{suffix}" for suffix in ("", "edit/", "handout/?word=img")]
    paths += ["/", "/?q=img", "/library/suggestions/", f"/texts/{similar_text.pk}/similar/"]
    pages = [teacher_client.get(path) for path in paths]
    pages.append(teacher_client.post(f"/texts/{text.pk}/delete/", follow=True))
    for page in pages:
        assert "<img src=x" not in page.text
        assert "&lt;img" in page.text


def test_cached_spans_are_not_reused_after_edit(teacher_client, monkeypatch):
    monkeypatch.setattr("scoring.reports.spans.MIN_CACHED_WORD_COUNT", 1)
    sentence = "The children walked to the river and there they saw some {}. "
    text = add_scored_text(sentence.format("hyenas") * 3, added_by=teacher_client.user)
    assert set(get_highlighted_segments(get_report_page(teacher_client, text), "above-level")) == {
        "hyenas"
    }
    teacher_client.post(f"/texts/{text.pk}/edit/", {"text": sentence.format("herons") * 3})
    analyse_unfinished_texts()
    assert set(get_highlighted_segments(get_report_page(teacher_client, text), "above-level")) == {
        "herons"
    }
