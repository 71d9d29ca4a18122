"""Tests of library search: filters, keywords, topics, pagination and CSV export."""

import csv
import io
import re

import pytest

from annotation.ingestion.files import read_file
from annotation.ingestion.sources.samples import load_sample_records
from annotation.models import Text
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.library.add_texts import add_records
from scoring.search import query
from tests.support.factories import (
    EASY_TEXT,
    add_scored_text,
    add_text,
    add_texts,
    get_sample_text,
    rate_text,
    search_titles,
)


@pytest.fixture
def graded_texts(db):
    for name, difficulty in {"A": 1, "B": 1.8, "C": 1.8, "D": 3.4, "E": 5}.items():
        add_text(f"Text {name}.", title=name, publisher_difficulty=difficulty)
    add_text("No level yet.", title="F")


@pytest.mark.parametrize(
    ("parameters", "expected_titles"),
    [
        ({}, "FEDCBA"),
        ({"level": "Elementary"}, "CB"),
        ({"level": "Elementary", "to": "Intermediate"}, "DCB"),
        ({"level": "Intermediate", "to": "Elementary"}, "DCB"),
        ({"to": "Elementary"}, "CBA"),
    ],
)
def test_search_filters_by_level_range(teacher_client, graded_texts, parameters, expected_titles):
    assert search_titles(teacher_client, **parameters) == list(expected_titles)


def test_text_without_level_counts_in_total_only(teacher_client, graded_texts):
    page = teacher_client.get("/")
    assert page.context["search"].total_count == 6
    assert sum(count for _, count in page.context["level_counts"]) == 5


def test_export_with_invalid_filter_redirects_to_form(teacher_client, graded_texts):
    assert teacher_client.get("/library/texts.csv?level=Z9").url == "/?level=Z9"


def test_empty_result_counts_other_levels_and_links_to_nearest(teacher_client, graded_texts):
    page = teacher_client.get("/", {"level": "Lower Intermediate", "q": "text"})
    assert [count for _, count in page.context["level_counts"]] == [1, 2, 0, 1, 0, 1]
    assert 'has one is <a href="?level=Elementary&amp;q=text">' in page.text


def test_search_applies_each_attribute_filter(teacher_client):
    passive_body = f"{EASY_TEXT} The fence was painted by my uncle."
    add_scored_text(passive_body, title="long", tags="Farm", licence="CC BY-NC")
    short_text = add_scored_text(title="short", licence="CC BY", added_by=teacher_client.user)
    rate_text(short_text, "one", 1)
    word_count = short_text.analysis.word_count
    for parameters, expected_title in [
        ({"min_words": word_count + 1}, "long"),
        ({"min_words": word_count, "max_words": word_count}, "short"),
        ({"grammar": "passive"}, "long"),
        ({"tag": "#FARM"}, "long"),
        ({"licence": "CC BY"}, "short"),
        ({"rated": "on"}, "short"),
        ({"mine": "on"}, "short"),
    ]:
        assert search_titles(teacher_client, **parameters) == [expected_title]
    suggestions = re.findall('value="(.*?)"', teacher_client.get("/library/suggestions/").text)
    assert suggestions == ["farm", "CC BY", "CC BY-NC"]


@pytest.mark.parametrize("name", ["level", "grammar", "min_words", "page", "q", "tag", "shelf"])
@pytest.mark.parametrize("value", ["\0", "9" * 30, "-1", "'; --"])
def test_search_page_accepts_malformed_parameter(teacher_client, name, value):
    add_text()
    assert teacher_client.get("/", {name: value}).status_code == 200


@pytest.mark.parametrize(
    "body", ["It's a “naïve” office\r\nworker.", 'It’s a "naive" ofﬁce\xa0wor\xadker.']
)
def test_keyword_search_ignores_typographic_variants(teacher_client, body):
    teacher_client.post("/texts/new/", {"text": body, "title": "Found"})
    assert search_titles(teacher_client, q='"it\'s a naive office worker"') == ["Found"]


def test_phrase_search_matches_at_end_of_long_text(teacher_client):
    add_text("The day and the night. " * 5000 + "It was the end.", title="Book")
    add_text("The night had no end.", title="Other")
    page = teacher_client.get("/", {"q": '"the end"'})
    assert [result.text.title for result in page.context["results"]] == ["Book"]
    assert page.context["results"][0].snippet.endswith("It was <mark>the end</mark>.")


def test_pagination_beyond_ranked_matches_lists_each_text_once(teacher_client, monkeypatch):
    monkeypatch.setattr(query, "MAX_RANKED_COUNT", 25)
    add_text("An old whale.", title="Whales")
    for number in range(44):
        add_text(f"Whale number {number} swims.", title=str(number))
    titles = [
        title for page in (1, 2, 3) for title in search_titles(teacher_client, q="whale", page=page)
    ]
    assert (titles[0], len(titles), len(set(titles))) == ("Whales", 45, 45)


def test_topic_search_matches_without_shared_words_and_reflects_writes(teacher_client):
    add_records(load_sample_records())
    analyse_unfinished_texts()
    topic = "adolescent insomnia"
    assert search_titles(teacher_client, q=topic) == []
    assert search_titles(teacher_client, topic=topic)[0] == "Why teenagers sleep late"
    assert "The auction" not in search_titles(teacher_client, topic=topic)
    assert search_titles(teacher_client, topic=topic, level="Beginner") == []

    Text.objects.filter(title="Why teenagers sleep late").delete()
    add_scored_text("Many young people cannot fall asleep at night. " * 4, title="Awake")
    assert search_titles(teacher_client, topic=topic)[0] == "Awake"


def test_similar_texts_lists_easier_and_harder_texts_on_same_topic(teacher_client):
    sleep_body = get_sample_text("Why teenagers sleep late")
    for title, body, difficulty in [
        ("easier", "Teenagers go to bed late. They are tired at school. " * 4, 2),
        ("same", f"{sleep_body} Again.", 4),
        ("harder", f"{sleep_body} Once more.", 6),
        ("unrelated", get_sample_text("The auction"), 6),
    ]:
        add_text(body, title=title, publisher_difficulty=difficulty)
    text = add_scored_text(sleep_body, publisher_difficulty=4)
    groups = teacher_client.get(f"/texts/{text.pk}/similar/").context["similar_texts"]
    assert [[result.text.title for result in group] for group in groups] == [["easier"], ["harder"]]


def test_csv_export_lists_all_matches_escapes_formulas_and_is_not_importable(
    teacher_client, graded_texts
):
    formulas = {"title": "=1+1", "author": "@SUM(A1)", "tags": "+cmd", "licence": "-2"}
    add_text("Text G.", publisher_difficulty=1.8, **formulas)
    content = teacher_client.get("/library/texts.csv", {"level": "Elementary"}).content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["library level"] for row in rows] == ["Elementary"] * 3
    for column, formula in formulas.items():
        assert rows[0][column] == f"'{formula}"
    assert read_file("texts.csv", content)[0].error


@pytest.mark.parametrize("parameters", [{}, {"level": "Elementary"}])
def test_pagination_lists_newest_first_from_both_ends(teacher_client, parameters):
    texts = add_texts(65, publisher_difficulty=1.8)
    pages = [teacher_client.get("/", {**parameters, "page": number}) for number in (1, 2, 3, 4)]
    assert [result.text for page in pages for result in page.context["results"]] == texts[::-1]


def test_cached_blank_field_never_shows_the_value_of_a_previous_search(teacher_client):
    add_text()
    for parameters in ({"q": "walrus"}, {}, {"q": "walrus"}):
        assert ('value="walrus"' in teacher_client.get("/", parameters).text) == bool(parameters)
