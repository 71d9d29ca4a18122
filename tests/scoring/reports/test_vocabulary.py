"""Tests for comparing a text's words and phrases with a class's level."""

from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.library.word_lists import create_word_list, set_word_correction
from annotation.partitions import ENGLISH, ENGLISH_PARTITION, Partition
from annotation.scales import CEFR, ESL
from scoring.engine.spans import SentenceSpan, SpanIndex, WordForm
from scoring.models import TextSpans
from scoring.reports.vocabulary import build_class_vocabulary
from scoring.reports.word_levels import WordLevels
from tests.support.factories import EASY_TEXT, RUSSIAN_TEXT, add_scored_text


def get_level_distribution(client, text):
    """Return the non-zero proportions of the words in `text`, by level name."""
    vocabulary = client.get(text.get_absolute_url()).context["class_report"].vocabulary
    return {
        level.name: proportion for level, proportion in vocabulary.level_distribution if proportion
    }


def test_level_distribution_sums_to_one_and_uses_word_list(admin_client):
    text = add_scored_text("The girl and Amina like the big old hyena. " * 4)
    distribution = get_level_distribution(admin_client, text)
    assert (distribution["A1"], sum(distribution.values())) == pytest.approx((7 / 8, 1))
    assert "A2" not in distribution

    word_list = SimpleUploadedFile("unit.csv", b"word,level\nhyena,A2")
    admin_client.post("/settings/words/", {"file": word_list})
    assert get_level_distribution(admin_client, text) == pytest.approx({"A1": 7 / 8, "A2": 1 / 8})


def test_level_distribution_is_empty_for_school_grades(teacher_client):
    assert get_level_distribution(teacher_client, add_scored_text(RUSSIAN_TEXT)) == {}


def test_known_word_ratio_is_hidden_for_school_grades(admin_client):
    text = add_scored_text(RUSSIAN_TEXT)
    word = max(RUSSIAN_TEXT.split(), key=len).strip(".,").replace("ё", "е")
    word_list = SimpleUploadedFile("unit.csv", f"слово,класс\n{word},11".encode())
    admin_client.post("/settings/words/", {"file": word_list})
    page = admin_client.get(text.get_absolute_url(), {"class": "Grade 1"})
    assert page.context["class_report"].vocabulary.forms_above_level
    assert "Words they should know" not in page.text


def build_vocabulary(partition, class_name, levels):
    """Return the vocabulary of one word at each of `levels`."""
    form_counts = Counter(WordForm(f"word{level}", f"word{level}", level) for level in levels)
    class_level = partition.scale.find_level(class_name)
    return build_class_vocabulary(form_counts, WordLevels(partition), class_level)


@pytest.mark.parametrize(
    ("scale", "class_name", "expected"),
    [
        (ESL, "Elementary", {2.3: "A2", 2.9: "B1", 3.4: "B1", 3.5: "B2", 6.6: "C2"}),
        (ESL, "Lower Intermediate", {3.4: "B1", 3.5: "B2", 6.6: "C2"}),
        (CEFR, "B1", {3.5: "B2", 6.6: "C2"}),
        (CEFR, "C2", {}),
    ],
)
def test_word_is_above_class_if_it_rounds_to_higher_level(db, scale, class_name, expected):
    levels = (2.1, 2.3, 2.9, 3.4, 3.5, 6.6)
    vocabulary = build_vocabulary(Partition(ENGLISH, scale), class_name, levels)
    assert {form.level: name for form, name in vocabulary.forms_above_level.items()} == expected
    assert vocabulary.known_word_ratio == pytest.approx(1 - len(expected) / len(levels))


def get_class_report(client, text, class_name="Intermediate"):
    return client.get(text.get_absolute_url(), {"class": class_name}).context["class_report"]


def get_suggested_counts(class_report):
    return {label: count for label, count, _ in class_report.vocabulary.suggested_entries}


def test_phrase_is_one_item_and_is_marked_only_above_class_level(teacher_client):
    text = add_scored_text("According to the boy, the big dog is in the house. " * 3)
    class_report = get_class_report(teacher_client, text, "Beginner")
    assert get_suggested_counts(class_report) == {"according to": 3}
    assert class_report.vocabulary.known_word_ratio == pytest.approx(9 / 10)
    (paragraph,) = get_class_report(teacher_client, text, "Advanced").iter_paragraphs()
    assert "<mark" not in paragraph.html


def test_word_list_sets_levels_of_phrases_and_variant_spellings(teacher_client):
    entries = ("according to", "big red dog", "cat-shaped", "a lot of green", "analyze", "sat, we")
    create_word_list(ENGLISH_PARTITION, "unit", dict.fromkeys(entries, 6))
    text = add_scored_text(
        "According to the boy, big red dogs like a cat-shaped box. The car is big. Red dogs run. "
        "We saw a lot of green. They analyzed it. The big Tom red dog sat. We sat."
    )
    assert get_suggested_counts(get_class_report(teacher_client, text)) == {
        "according to": 1,
        "big red dog": 1,
        "cat-shaped": 1,
        "lot of green": 1,
        "analyze": 1,
    }


def test_word_list_entry_applies_to_a_spelling_that_it_does_not_use(teacher_client):
    create_word_list(ENGLISH_PARTITION, "unit", {"color": 6})
    text = add_scored_text("The boy likes the colour of the big house. " * 3)
    assert get_suggested_counts(get_class_report(teacher_client, text)) == {"colour": 3}


def test_correction_overrides_level_of_phrase(teacher_client):
    text = add_scored_text("According to the boy, the big dog is in the house. " * 3)
    set_word_correction(ENGLISH_PARTITION, "according to", ESL.levels[0], teacher_client.user)
    assert get_suggested_counts(get_class_report(teacher_client, text, "Beginner")) == {}


def test_spans_of_release_0_3_are_marked_and_can_be_looked_up(teacher_client):
    text = add_scored_text(f"Hyenas give up. {EASY_TEXT}")
    spans = SpanIndex.from_rows(
        [SentenceSpan(0, 15, 3, 1)],
        [(0, 6, ("hyena", "hyenas", 6)), (7, 11, ("give", "give", 1))],
        [(7, "phrasal-verb", "give up", [[7, 14]])],
    )
    TextSpans.objects.update(spans=spans.to_bytes())
    class_report = get_class_report(teacher_client, text)
    assert get_suggested_counts(class_report) == {"hyena": 1}
    assert [entry.label for entry in class_report.expressions] == ["give up"]
    panel = teacher_client.get(f"/texts/{text.pk}/word/", {"offset": 0, "revision": 1})
    assert panel.context["word"].cefr_level.name == "C2"
    response = teacher_client.get(f"/texts/{text.pk}/handout/", {"word": ["hyena", "give up"]})
    assert [row.word for row in response.context["handout"].glossary] == ["hyena", "give up"]
