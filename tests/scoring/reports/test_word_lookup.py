"""Tests for the word panel."""

import pytest

from annotation.library.word_lists import create_word_list
from annotation.partitions import ENGLISH_PARTITION
from tests.support.factories import EASY_TEXT, RUSSIAN_TEXT, add_scored_text, assign_text

BODY = (
    f"{EASY_TEXT}\n\n😀 Then Amina gave the hunt up. We sat on the muddy bank of the river. "
    "They analyzed the hyena-shaped stones."
)


def get_panel(client, text, word, **query):
    query = {"offset": text.body.rindex(word), "revision": text.revision, **query}
    return client.get(f"/texts/{text.pk}/word/", query)


def test_panel_describes_word_in_its_context_and_spelling(teacher_client):
    text = add_scored_text(BODY)
    response = get_panel(teacher_client, text, "bank")
    senses = response.context["word"].senses
    assert "river" in senses[0].definition
    assert any("money" in sense.definition for sense in senses[1:])
    assert "model-written" in response.text
    word = get_panel(teacher_client, text, "analyzed").context["word"]
    assert (word.spelling, word.category) == ("analyze", "verb")


def test_panel_describes_phrase_from_any_of_its_words(teacher_client):
    text = add_scored_text(BODY)
    first, interruption, last = (
        get_panel(teacher_client, text, word).context["word"] for word in ("gave", "hunt", "up.")
    )
    assert first == last
    assert first.category == "phrasal verb"
    assert interruption.spelling == "hunt"


def test_panel_describes_hyphenated_word_from_word_list(teacher_client):
    create_word_list(ENGLISH_PARTITION, "unit", {"hyena-shaped": 5})
    response = get_panel(teacher_client, add_scored_text(BODY), "shaped")
    word = response.context["word"]
    assert (word.spelling, word.level.name) == ("hyena-shaped", "Advanced")
    assert "school’s word list" in response.text


def test_panel_gives_no_level_for_name_or_offset_beyond_text(teacher_client):
    text = add_scored_text(BODY)
    assert "A name or a number" in get_panel(teacher_client, text, "Amina").text
    assert get_panel(teacher_client, text, "Amina", offset=10**30).context["word"] is None


def test_panel_shows_headword_and_estimate_for_russian(teacher_client):
    response = get_panel(teacher_client, add_scored_text(RUSSIAN_TEXT), "яблоки")
    word = response.context["word"]
    assert (word.spelling, word.category, word.level, word.senses) == ("яблоко", "noun", None, [])
    assert "estimated from how common it is" in response.text


def test_panel_offers_to_remove_only_a_correction(teacher_client):
    text = add_scored_text(BODY)
    assert "Remove the correction" not in get_panel(teacher_client, text, "analyzed").text
    data = {"shelf": text.partition, "word": "analyse", "level": "Beginner"}
    teacher_client.post("/words/correct/", data)
    response = get_panel(teacher_client, text, "analyzed")
    assert response.context["word"].level.name == "Beginner"
    assert "Remove the correction" in response.text


def test_panel_asks_for_reload_if_revision_is_stale_or_report_is_hidden(teacher_client):
    text = add_scored_text(BODY)
    assert "out of date" in get_panel(teacher_client, text, "bank", revision=0).text
    assign_text(text, teacher_client.user)
    assert "out of date" in get_panel(teacher_client, text, "bank").text


@pytest.mark.parametrize("query", [{"offset": -1}, {"offset": "x"}, {"revision": ""}])
def test_panel_rejects_invalid_query(teacher_client, query):
    assert get_panel(teacher_client, add_scored_text(), " ", **query).status_code == 400
