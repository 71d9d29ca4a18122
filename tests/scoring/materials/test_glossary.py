"""Tests for resolving the handout's `word` parameters."""

import re

from tests.support.factories import EASY_TEXT, add_scored_text

BODY = (
    f"{EASY_TEXT}\n\nShe will put her money in the bank. We sat on the muddy bank of the river. "
    "According to his will, they analyzed it."
)


def get_glossary(client, text, *words):
    return client.get(f"/texts/{text.pk}/handout/", {"word": words}).context["handout"].glossary


def join_context(row):
    return "".join(run_text for run_text, _ in row.context)


def test_word_cites_its_hardest_use_in_spelling_of_text(teacher_client):
    text = add_scored_text(BODY)
    will_row, analyze_row = get_glossary(teacher_client, text, "analyse", "analyze", "will", "")
    assert "his will" in join_context(will_row)
    assert analyze_row.word == "analyze"
    assert analyze_row.meaning


def test_word_inside_phrase_is_listed_without_meaning(teacher_client):
    (row,) = get_glossary(teacher_client, add_scored_text(BODY), "accord")
    assert (row.word, row.meaning) == ("accord", "")


def test_choice_from_word_panel_selects_occurrence_and_sense(teacher_client):
    text = add_scored_text(BODY)
    query = {"offset": text.body.rindex("bank"), "revision": text.revision}
    panel = teacher_client.get(f"/texts/{text.pk}/word/", query)
    values = re.findall('name="choice" value="(.*?)"', panel.text)
    meanings = [*(sense.definition for sense in panel.context["word"].senses), ""]
    assert len(meanings) > 2
    for value, meaning in zip(values, meanings, strict=True):
        (row,) = get_glossary(teacher_client, text, value)
        assert "muddy" in join_context(row)
        assert row.meaning == meaning


def test_outdated_choice_gets_nearest_occurrence_and_best_sense(teacher_client):
    (row,) = get_glossary(teacher_client, add_scored_text(BODY), "bank|999999|0")
    assert "river" in row.meaning
