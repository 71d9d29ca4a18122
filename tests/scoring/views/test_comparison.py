"""Tests for the page that compares texts with a target level."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import LevelExposure, Text
from annotation.scales import ESL
from scoring.analysis.batches import analyse_unfinished_texts
from tests.support.factories import (
    EASY_TEXT,
    HARD_TEXT,
    RUSSIAN_TEXT,
    add_scored_text,
    add_text,
    add_texts,
    assign_text,
    rate_text,
)

URL = "/texts/compare/"


def get_page(client, texts, target="Intermediate", **query):
    query |= {"text": [text.pk for text in texts], "target": target}
    return client.get(URL, query, follow=True)


def list_shown_texts(page):
    return [column.text for column in page.context["columns"]]


def test_page_compares_each_text_with_the_target(teacher_client):
    easy_text = add_scored_text(EASY_TEXT)
    hard_text = add_scored_text(f"{HARD_TEXT} Never have I seen such a thing.")
    rate_text(easy_text, "head", 10, ESL)
    rate_text(hard_text, "head", 70, ESL)
    page = get_page(teacher_client, [hard_text, easy_text])
    hard, easy = (column.comparison.statistics for column in page.context["columns"])

    assert page.text.index("1 level too hard") < page.text.index("2 levels too easy")
    assert "On target" in get_page(teacher_client, [easy_text], "Elementary").text
    assert easy.word_count == easy_text.analysis.word_count
    assert hard.known_word_ratio < easy.known_word_ratio
    assert hard.max_sentence_length > hard.mean_sentence_length > easy.mean_sentence_length
    assert [quote.note[0] for quote in hard.hardest_words[:2]] == ["C", "C"]
    assert (hard.grammar_points[0].pattern.key, easy.grammar_points) == ("inversion", [])
    assert LevelExposure.objects.filter(rater=teacher_client.user.rater).count() == 2


def test_append_extends_the_last_comparison_and_redirects_to_its_url(teacher_client):
    first, second, third = add_texts(3)
    get_page(teacher_client, [first, second], "Advanced")
    page = teacher_client.get(URL, {"text": [third.pk, first.pk], "append": "yes"}, follow=True)
    assert page.redirect_chain == [
        (f"{URL}?text={first.pk}&text={second.pk}&text={third.pk}&target=Advanced", 302)
    ]
    page = teacher_client.get(page.context["columns"][1].removal_url)
    assert list_shown_texts(page) == [first, third]


def test_library_and_report_offer_the_comparison(teacher_client):
    text = add_text()
    assert f'form="compare-form" name="text" value="{text.pk}"' in teacher_client.get("/").text
    assert f"{URL}?text={text.pk}&amp;append" in teacher_client.get(text.get_absolute_url()).text
    get_page(teacher_client, [text])
    assert "Add to my comparison (1)" in teacher_client.get("/").text


def test_private_text_of_another_user_is_omitted(teacher_client, admin_client):
    text = add_scored_text(title="Secret exam", added_by=teacher_client.user, is_private=True)
    assert "Secret exam" in get_page(teacher_client, [text]).text
    page = get_page(admin_client, [text])
    assert "Secret exam" not in page.text
    assert "1 text is left out" in page.text


def test_text_that_awaits_a_blind_rating_shows_no_level_or_statistics(teacher_client):
    text = add_scored_text(HARD_TEXT)
    assign_text(text, teacher_client.user)
    page = get_page(teacher_client, [text])
    assert "Yours to rate" in page.text
    assert not [part for part in ("<circle", "too hard", "Hardest words") if part in page.text]
    assert not LevelExposure.objects.exists()


def test_texts_beyond_six_are_named_and_omitted(teacher_client):
    texts = add_texts(7)
    page = get_page(teacher_client, texts)
    assert list_shown_texts(page) == texts[:6]
    assert page.context["selection"].excess_texts == texts[6:]


def test_last_text_selects_the_partition(teacher_client):
    english_text, russian_text = add_scored_text(), add_scored_text(RUSSIAN_TEXT)
    page = get_page(teacher_client, [english_text, russian_text])
    assert (list_shown_texts(page), page.context["target"].name) == ([russian_text], "Grade 6")
    assert "another shelf" in page.text
    assert "Words they should know" not in page.text
    assert page.context["columns"][0].comparison.statistics.hardest_words


def test_page_polls_until_every_text_is_analysed(teacher_client):
    texts = [add_text(), add_text("Welcome!")]
    assert "hx-trigger" in get_page(teacher_client, texts).text
    analyse_unfinished_texts()
    page = get_page(teacher_client, texts)
    assert "hx-trigger" not in page.text
    assert "too short to level" in page.text


def test_invalid_query_values_are_ignored(teacher_client):
    text = add_text()
    query = {"text": ["x", "-1", "²", "9" * 30, text.pk, text.pk], "target": "Z9"}
    assert list_shown_texts(teacher_client.get(URL, query, follow=True)) == [text]


def test_pasted_text_is_stored_and_appended(teacher_client):
    first = add_text()
    url = f"{URL}?text={first.pk}&target=Advanced"
    data = {"text": HARD_TEXT, "title": "<b>Part 2</b>", "is_private": "on"}
    page = teacher_client.post(url, data, follow=True)
    assert list_shown_texts(page) == [first, Text.objects.get(private_to=teacher_client.user)]
    assert "<b>Part" not in page.text
    assert page.context["target"].name == "Advanced"


def test_pasting_a_shared_text_leaves_it_shared(teacher_client):
    text = add_text(added_by=teacher_client.user)
    page = teacher_client.post(URL, {"text": EASY_TEXT, "is_private": "on"}, follow=True)
    assert list_shown_texts(page) == list(Text.objects.shared()) == [text]
    assert "already in the library" in page.text


@pytest.mark.parametrize("body", ["", "\u200b"])
def test_blank_paste_is_rejected_and_keeps_the_input(teacher_client, body):
    page = teacher_client.post(URL, {"text": body, "title": "My title"})
    assert page.context["form"].errors
    assert "My title" in page.text
    assert not Text.objects.exists()


def test_query_count_is_independent_of_text_count(teacher_client):
    texts = add_texts(6)
    analyse_unfinished_texts()
    get_page(teacher_client, texts)
    query_counts = []
    for text_count in (1, 6):
        with CaptureQueriesContext(connection) as queries:
            get_page(teacher_client, texts[:text_count])
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]
