"""Tests for the HTML and DOCX handouts."""

import io

import docx

from annotation.partitions import LANGUAGES
from scoring.engine.languages import load_language
from tests.support.factories import HARD_TEXT, RUSSIAN_TEXT, add_scored_text, add_text

BODY = f"{HARD_TEXT}\n\nThe hyenas gave the hunt up. {'x' * 100}"
GLOSSARY_QUERY = {"word": ["give up", "hyena", "absent"]}


def join_runs(runs):
    return "".join(run_text for run_text, _ in runs)


def test_handout_numbers_lines_and_lists_glossary_words_in_context(teacher_client):
    text = add_scored_text(BODY, author="Year 7", url="https://news.test/a", licence="CC BY")
    handout = teacher_client.get(f"/texts/{text.pk}/handout/", GLOSSARY_QUERY).context["handout"]
    lines = [line for paragraph in handout.paragraphs for line in paragraph]
    assert "".join(join_runs(line.runs) for line in lines).replace(" ", "") == "".join(BODY.split())
    assert (
        max(len(join_runs(line.runs)) for line in lines) == load_language("en").handout_line_length
    )
    assert [line.label for line in lines[:6]] == ["1", "", "", "", "5", ""]

    hyena_row, give_up_row = handout.glossary
    assert ("hyenas", True) in lines[hyena_row.line_number - 1].runs
    assert join_runs(hyena_row.context) == "The hyenas gave the hunt up."
    assert [run_text for run_text, is_bold in give_up_row.context if is_bold] == ["gave", "up"]
    assert handout.attribution == "Source: Year 7, https://news.test/a. Licence: CC BY."


def test_docx_handout_has_same_lines_and_meanings(teacher_client):
    title = '=HYPERLINK("x") <b>&\uffff'
    text = add_scored_text(BODY, title=title, licence="CC BY")
    path = f"/texts/{text.pk}/handout/"
    handout = teacher_client.get(path, GLOSSARY_QUERY).context["handout"]
    response = teacher_client.get(path, {**GLOSSARY_QUERY, "format": "docx"})
    document = docx.Document(io.BytesIO(response.content))

    heading, *paragraphs = (paragraph.text for paragraph in document.paragraphs)
    assert heading == title[:-1]
    docx_lines = [line for paragraph in paragraphs for line in paragraph.split("\n")]
    assert [line for line in docx_lines if "\t" in line] == [
        f"{line.label}\t{join_runs(line.runs)}" for lines in handout.paragraphs for line in lines
    ]
    row = [cell.text for cell in document.tables[0].rows[1].cells]
    assert row == [
        "hyena",
        str(handout.glossary[0].line_number),
        "The hyenas gave the hunt up.",
        handout.glossary[0].meaning,
    ]
    assert "animal" in row[-1]
    assert "The meanings are model-written." in paragraphs
    assert "Licence: CC BY." in paragraphs[-1]
    assert response["Content-Disposition"] == 'attachment; filename="hyperlinkx-b.docx"'


def test_handout_separates_stanzas(teacher_client):
    text = add_scored_text("The sea is wide\nThe sky is blue\n\nThe day is long\nI think of you")
    handout = teacher_client.get(f"/texts/{text.pk}/handout/").context["handout"]
    assert [len(lines) for lines in handout.paragraphs] == [2, 2]


def test_passage_handout_is_attributed_as_extract(teacher_client):
    text = add_scored_text(BODY)
    assert "An extract." in teacher_client.get(f"/texts/{text.pk}/handout/", {"passage": 40}).text


def test_handout_line_length_is_set_for_every_language_and_shorter_for_russian(teacher_client):
    assert all(load_language(code).handout_line_length for code in LANGUAGES)
    max_length = load_language("ru").handout_line_length
    response = teacher_client.get(f"/texts/{add_text(RUSSIAN_TEXT).pk}/handout/")
    (lines,) = response.context["handout"].paragraphs
    assert max(len(join_runs(line.runs)) for line in lines) <= max_length < 72


def test_handout_is_available_for_text_too_short_to_score(teacher_client):
    text = add_scored_text("The sea is wide")
    path = f"/texts/{text.pk}/handout/"
    assert path in teacher_client.get(text.get_absolute_url()).text
    assert "The sea is wide" in teacher_client.get(path).text
    assert teacher_client.get(path, {"format": "docx"}).status_code == 200
