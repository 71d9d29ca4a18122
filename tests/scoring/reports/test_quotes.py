"""Tests for the quotes under a report's reasons, and for the marks that they link to."""

import html
import re

import pytest

from annotation.models import School
from scoring.engine.core import evidence
from scoring.engine.core.evidence import GrammarEvidence, PhraseEvidence, WordEvidence
from scoring.engine.explanations import PredictionReason
from scoring.engine.languages import load_language
from scoring.reports import class_report
from scoring.reports.class_report import ClassReport
from tests.support.factories import EASY_TEXT, HARD_TEXT, RUSSIAN_TEXT, add_scored_text

LONG_SENTENCE = (
    "The old house was built by a man who came from a small town near the sea many years ago."
)
BODY = (
    f"The cat is an ubiquitous animal. {LONG_SENTENCE} "
    "He turned the offer down. Never have I seen such a cat. The cats sleep."
)


def build_report(text):
    partition = School.get_current().get_partition(text.partition)
    return ClassReport(text, partition, partition.scale.levels[0])


def list_quotes(text, selected_evidence):
    (reason,) = build_report(text).quote_reasons([PredictionReason("", 1, selected_evidence)])
    return reason.quotes


def list_quoted_marks(page):
    return re.findall(r'<mark class="[^"]*quoted[^>]*>([^<]*)', page.text)


@pytest.mark.parametrize(
    ("selected_evidence", "expected_excerpt", "expected_note"),
    [
        (evidence.HARDEST_WORDS, "ubiquitous", r"C[12]"),
        (evidence.LONG_WORDS, "ubiquitous", r"C[12]"),
        (evidence.REPEATED_WORDS, "cat", "3 times"),
        (WordEvidence(inflection="VBN", headword_pattern=re.compile("d$")), "built", r"A[12]"),
        (PhraseEvidence(("phrasal-verb",)), "turned the offer down", r"B[12]"),
        (GrammarEvidence(("passive", "inversion")), "Never have I seen", "Inversion, Advanced"),
        (evidence.LONG_SENTENCE, "The old house was built by a man who came from a…", "20 words"),
    ],
)
def test_first_quote_is_the_best_example(db, selected_evidence, expected_excerpt, expected_note):
    quote = list_quotes(add_scored_text(BODY), selected_evidence)[0]
    assert quote.excerpt == expected_excerpt
    assert re.fullmatch(expected_note, quote.note)
    assert BODY[quote.span.start :].startswith(expected_excerpt.removesuffix("…"))


def test_filters_exclude_easy_and_repeated_words(db):
    text = add_scored_text(BODY)
    assert [quote.excerpt for quote in list_quotes(text, WordEvidence(min_value=4.5))] == [
        "ubiquitous"
    ]
    assert not list_quotes(
        text, WordEvidence(is_used_once=True, headword_pattern=re.compile("cat"))
    )


def test_undefined_word_is_a_last_example_but_can_be_the_hardest_word(db):
    text = add_scored_text(f"{BODY} It is a zqxvolp.")
    assert list_quotes(text, WordEvidence(min_value=4.5))[-1].excerpt == "zqxvolp"
    assert list_quotes(text, evidence.HARDEST_WORDS)[0].excerpt == "zqxvolp"


def test_word_that_the_school_made_easier_is_not_quoted_as_hard(teacher_client):
    text = add_scored_text(BODY)
    teacher_client.post(
        "/words/correct/", {"word": "ubiquitous", "level": "Beginner", "shelf": text.partition}
    )
    assert "ubiquitous" not in [quote.excerpt for quote in list_quotes(text, WordEvidence())]


@pytest.mark.parametrize(("contribution", "is_repeated"), [(1, False), (-1, True)])
def test_only_easier_reasons_repeat_a_quote(db, contribution, is_repeated):
    reason = PredictionReason("", contribution, evidence.LONG_SENTENCE)
    first, second = build_report(add_scored_text(BODY)).quote_reasons([reason, reason])
    assert (first.quotes == second.quotes) is is_repeated


@pytest.mark.parametrize("language_code", ["en", "ru"])
def test_evidence_names_only_existing_patterns(language_code):
    language = load_language(language_code)
    keys = {
        key
        for group in language.feature_groups
        for key in getattr(group.harder_evidence, "pattern_keys", ())
    }
    assert keys
    assert keys <= {pattern.key for pattern in language.patterns}


@pytest.mark.parametrize("body", [EASY_TEXT, HARD_TEXT, RUSSIAN_TEXT], ids=["easy", "hard", "ru"])
def test_every_quote_links_to_its_mark_on_any_page(teacher_client, monkeypatch, body):
    monkeypatch.setattr(class_report, "WORDS_PER_PAGE", 20)
    url = add_scored_text(body).get_absolute_url()
    report = teacher_client.get(url, {"page": 2})
    quotes = [quote for reason in report.context["reasons"] for quote in reason.quotes]
    queries = re.findall(r'href="(\?[^"]*)#quote"', report.text)
    assert quotes
    for quote, query in zip(quotes, queries, strict=True):
        page = teacher_client.get(url + html.unescape(query))
        assert page.text.count('id="quote"') == 1
        assert body[slice(*quote.span)] in html.unescape("".join(list_quoted_marks(page)))


def test_quoted_word_is_marked_in_every_form(teacher_client):
    page = teacher_client.get(add_scored_text(BODY).get_absolute_url(), {"quote": "4-7"})
    assert list_quoted_marks(page) == ["cat", "cat", "cats"]


@pytest.mark.parametrize("value", ["x", "7-4", "0-99999", "-1-4", "1-" + "9" * 5000], ids=len)
def test_invalid_quote_is_ignored(teacher_client, value):
    page = teacher_client.get(add_scored_text(BODY).get_absolute_url(), {"quote": value})
    assert (page.status_code, list_quoted_marks(page)) == (200, [])


def test_selected_grammar_opens_the_page_of_its_first_match(teacher_client, monkeypatch):
    monkeypatch.setattr(class_report, "WORDS_PER_PAGE", 20)
    page = teacher_client.get(add_scored_text(BODY).get_absolute_url(), {"grammar": "inversion"})
    assert page.context["class_report"].page.number > 1
    assert ">Never" in page.text
