"""Tests for the separation of a reading passage from its apparatus. All texts are model-written."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.separation import separate_edited_text, separate_raw_text
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.records import make_record
from annotation.ingestion.text.normalization import normalize_text
from tests.support.factories import EASY_TEXT, HARD_TEXT, RUSSIAN_TEXT, SAMPLE_TEXTS

SENTENCES = [
    "The ferry leaves the harbour at dawn, and it carries the post to every island in the bay.",
    "Most passengers sleep during the crossing, although the engine is never quiet for long.",
    "When the weather turns, the captain waits in the shelter of the northern cliffs.",
    "Nobody on the islands complains, because they know the sea too well.",
]
PASSAGE = "\n".join(SENTENCES)


def get_removed_kinds(source):
    return {span.kind for span in source.removed_spans}


@pytest.mark.parametrize("line_break", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("name-line", "Name: ________ Date: ____|{}"),
        ("name-line", "Фамилия, имя ..........|{}"),
        ("instructions", "1. Read the article and choose the best title.|{}"),
        ("instructions", "Прочитайте текст и выполните задания.|{}"),
        ("instructions", "Lisez le texte et répondez aux questions.|{}"),
        ("questions", "{}|Comprehension questions|Who waits?|Why does he wait?"),
        ("questions", "{}|1. Who waits?|2. Describe the ferry.|3. What does it carry?"),
        ("questions", "{}|1 The ferry carries|A post|B fish|2 The captain is|A calm|B late"),
        ("questions", "{}|Who waits?|a) the captain|b) the cook|c) nobody"),
        ("questions", "{}|Exercise 2|Are these true or false?|1. It is late.|2. It is quiet."),
        ("questions", "{}|1) The ferry ____ at dawn.|2) The captain ____ there."),
        ("answer-key", "{}|Answers|Exercise 1|1. At dawn.|2. The post."),
        ("questions", "{}|True or false?|It is late.|It is quiet."),
        ("questions", "{}|It is late. T / F|It is quiet. T / F"),
        ("questions", "{}|Over to you|1. Who waits?|2. Why?|Draw the ferry and label it."),
        ("glossary", "{}|Vokabeln|ferry – die Fähre|dawn – der Morgen|bay – die Bucht"),
        ("other-language", "Escribe un resumen de cien palabras sobre el barco.|{}"),
        ("licence", "{}|Licence|The publisher disclaims all liability.|Author: Ann Hale"),
        ("references", "{}|[1] A. Hale, Ferries, 2001.|[2] K. Ito, Tides of the Bay, 1999."),
        ("contents", "The ferry 3|The cliffs 9|The post 12|Index 20|{}"),
        ("answer-key", "{}|1b, 2c, 3a"),
        ("glossary", "{}|Glossary|ferry (n) a boat for passengers|dawn – the start of the day"),
        ("other-language", "{}|harbour – порт|Паром уходит на рассвете."),
        ("other-language", "请阅读下面的短文。|{}"),
        ("licence", "First published 1990|BAY PRESS|ISBN 978-0-00|{}|© 2020 Bay Press"),
        ("licence", "A header.|*** START OF THE PROJECT GUTENBERG EBOOK X ***|{}"),
        ("licence", "{}|*** END OF THE PROJECT GUTENBERG EBOOK X ***|You may copy it."),
        ("references", "{}|Works Cited|Hale, Ann. Ferries. Bay Press, 2001.|https://example.org"),
        ("references", "{}|Hale, A. (2001). Ferries. Bay Press.|Ito, K. (1999). Tides. Cove."),
        ("notes", "{}|Notes|1. The route closed in 1970.|2. See the map."),
        ("contents", "Contents|The ferry 3|The cliffs 9|{}"),
        ("contents", "The ferry ...... 3|The cliffs ...... 9|{}"),
        ("teasers", "{}|You may also like|Storm shuts port|It opens on Monday.|Seals return"),
        ("teasers", "{}|Read more: Storm shuts port"),
        ("questions", "{}|Think about it|1. Explain why he waits.|2. Describe the ferry."),
        ("questions", "{}|1. Give two reasons. (2 marks)|2. Comment on the ending. [4 marks]"),
        ("questions", "{}|Q1. Who waits?|Ans: The captain.|Q2. Why?|Ans: It is windy."),
        ("questions", "{}|Write T or F.|1. It is late. ( )|2. It is quiet. ( )"),
        ("questions", "{}|It is late. ☐ True ☐ False|It is quiet. ☐ True ☐ False"),
        ("questions", "{}|1 It carries A post B fish C coal|2 He is A calm B late C ill"),
        ("questions", "{}|Matching|ferry A. a boat|dawn B. the start of the day"),
        ("questions", "{}|1. Who waits?|2. Why?|Homework|Learn the words."),
        ("questions", "{}|Aufgabe 2: Richtig oder falsch?|1. It is late.|2. It is quiet."),
        ("instructions", "Reading Comprehension Worksheet|Part A: Read the text.|{}"),
        ("questions", "{}|Who waits?|__________|Why?|__________"),
        ("questions", "{}|1. It carries (a) post (b) fish.|2. He is (a) calm (b) late."),
        ("questions", "{}|Match each word to its meaning.|1. ferry a) a boat|2. bay b) a gulf"),
        ("questions", "{}|A1. Who waits?|1) the cook 2) nobody|A2. He is|1) calm 2) late"),
        ("answer-key", "{}|Check your answers|1 - b|2 - a"),
        ("answer-key", "{}|Soluciones|1. V|2. F"),
        ("licence", "{}|This story is shared under a Creative Commons licence.|Level: 3"),
        ("licence", "{}|“Ferries” by Ann Hale is licensed under CC BY 4.0."),
        ("references", "{}|Sources consulted|Bay Council. (n.d.). Tides.|The Bay by Ann Hale."),
        (
            "references",
            "{}|1. Hale AB. Ferries. Tides. 2004;3:1.|2. Ito K. Cliffs. Rock. 1999;2:7.",
        ),
        ("contents", "{}|Index|cliffs, 12|post, 3"),
        ("teasers", "{}|More from Travel|Storm shuts port|Share this article"),
        ("caption", "[Illustration: A ferry.]|{}|(Applause)"),
    ],
)
def test_apparatus_lines_are_removed_and_remain_in_body(kind, template, line_break):
    text = template.replace("|", line_break).format(PASSAGE)
    source = separate_raw_text(text)
    assert (source.passage, source.body, get_removed_kinds(source)) == (PASSAGE, text, {kind})


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("note-mark", "{}¹\n{}²˒³\n{}[4][5]\n{} [6, 7]"),
        ("note-mark", "{}1\n{}2\n{}\n{}"),
        ("speaker-label", "Mr Hale: {}\nAna (laughing): {}\nMr Hale: {}\nAna: {}"),
        ("note-mark", "{}¹⁻³\n{}[a]\n{}[^1]\n{}"),
        ("speaker-label", "Shop assistant: {}\nAna: {}\nShop assistant: {}\nAna: {}"),
        ("speaker-label", "ANN HALE, HOST: {}\nBO: {}\nHALE: {}\nBO: {}"),
        ("speaker-label", "[1/3/24, 10:11] Bo: {}\n[1/3/24, 10:12] Bo: {}\nAna: {}\nAna: {}"),
        ("section-number", "[Verse 1]\n{}\n{}\nChorus:\n{}\n{}"),
        ("timestamp", "01:11\n{}\n02:18\n{}\n03:25\n{}\n04:02\n{}"),
        ("speaker-label", "HALE.\n{}\nANA.\n{}\nHALE.\n{}\nANA.\n{}"),
        ("speaker-label", "Ann Hale 0:00\n{}\nBo 0:17\n{}\nAnn Hale 0:34\n{}\nBo 0:51\n{}"),
        ("section-number", "{}\n{}\nPage 1 of 2\n{}\n{}"),
        ("section-number", "1.1 {}\n1.2 {}\n1.2.1 {}\n2.1 {}"),
        ("section-number", "[1] {}\n[2] {}\n[3] {}\n[4] {}"),
        ("section-number", "(1){}\n(2){}\n(3){}\n(4){}"),
        ("section-number", "A\n{}\nB\n{}\nC\n{}\nD\n{}"),
        ("timestamp", "[12:03] {}\n[12:41] {}\n[13:20] {}\n[14:02] {}"),
    ],
)
def test_inline_apparatus_is_removed(kind, template):
    source = separate_raw_text(template.format(*SENTENCES))
    assert (source.passage, get_removed_kinds(source)) == (PASSAGE, {kind})


@pytest.mark.parametrize("template", ["{name}\n{line}", "{name}. {line}", "{name} – {line}"])
def test_alternating_names_without_colons_are_removed(template):
    turns = zip(["Jack", "Mrs Hale"] * 4, SENTENCES * 2, strict=True)
    text = "\n".join(template.format(name=name, line=line) for name, line in turns)
    assert separate_raw_text(text).passage == f"{PASSAGE}\n{PASSAGE}"


@pytest.mark.parametrize(
    "template",
    ["Hello\nHow are you today\nGoodbye\nNow I go away", "Boat {0}\nDesign\n{1}\nSpeed\n{1}"],
)
def test_refrains_and_subheadings_are_not_speaker_labels(template):
    text = "\n".join(template.format(name, SENTENCES[0]) for name in ("One", "Two", "Three"))
    assert not separate_raw_text(text).spans


def test_numbered_statements_after_foreign_instruction_are_removed():
    text = f"{PASSAGE}\nОтметьте верное.\n1. It is late.\n2. It is quiet."
    assert separate_raw_text(text).passage == PASSAGE


def test_text_about_copyright_has_no_apparatus():
    text = f"Copyright\nNobody may copy a book without prior permission.\n{PASSAGE}"
    assert not separate_raw_text(text).spans


def test_footnote_is_removed_with_its_mark():
    source = separate_raw_text(f"{PASSAGE}¹\n¹ The route closed in 1970.")
    assert (source.passage, get_removed_kinds(source)) == (PASSAGE, {"note-mark", "notes"})


@pytest.mark.parametrize(
    "text",
    [
        "“Where are you going?”\n“Why do you ask?”\n“Is it far?”",
        "Why do we sleep?\nWhat is it for?\nCould we do without it?",
        "How to make tea\n1. Read the label.\n2. Fill in the form.\n3. Is it hot? Then wait.",
        "1. What is a ferry?\nIt is a boat.\n2. Who uses it?\nIslanders do.",
        "9:00 Breakfast\n9:30 Swimming\n10:15 Art",
        "The hall is 40 m² and E = mc², but 10³ is larger.",
        "Note: it is cold.\nTip: bring a coat.\nNote: it is wet.\nTip: bring boots.",
        "Chapter 5\nChapter 10\nChapter 15\n5 eggs\n10 plums\n15 nuts",
        "Sources\nThe river rises in two springs, high in the hills.",
        "Published by a friend in 1990, the book sold well.",
        "The sign said вход, which means the way in.",
        "Solutions\n1. Build a bridge.\n2. Buy a second boat.",
        "Ask yourself:\n1. Do I have time?\n2. Can I afford it?",
        "Answer all questions, it said at the top, but he could not answer one.",
        "Food: meat.\nHome: the plains.\nFood: grass.\nHome: the hills.",
        "She always told the children:\nEl que no arriesga no gana en la vida.",
        "Think about it.\nWho would wait?",
        "2.5 Million people live there.",
    ],
)
def test_prose_has_no_apparatus(text):
    assert not separate_raw_text(f"{PASSAGE}\n\n{text}\n\n{EASY_TEXT}").spans


def test_sample_texts_have_no_apparatus():
    assert not any(separate_raw_text(text).spans for text in (*SAMPLE_TEXTS, RUSSIAN_TEXT))


def test_inline_translation_is_removed():
    assert separate_raw_text(PASSAGE.replace("ferry", "ferry (паром)")).passage == PASSAGE


def test_final_questions_are_removed_unless_rhetorical():
    paragraph = " ".join(SENTENCES)
    questions = "Who waits by the cliffs?\nWhat does the ferry carry?\nWhy do {} sleep?"
    assert separate_raw_text(f"{paragraph}\n{questions.format('they')}").passage == paragraph
    assert not separate_raw_text(f"{paragraph}\n{questions.format('we')}").spans


def test_second_passage_between_exercises_is_retained():
    questions = "1. Who waits?\n2. Why?"
    source = separate_raw_text(f"{PASSAGE}\n{questions}\n{PASSAGE}\n{questions}")
    assert source.passage == f"{PASSAGE}\n{PASSAGE}"


def test_heading_after_wrapped_paragraph_is_not_joined_to_it():
    paragraph = " ".join(SENTENCES[:2])
    text = f"{textwrap.fill(paragraph, 62)}\nQuestions\n1. Who waits?"
    assert separate_raw_text(text).body == f"{paragraph}\nQuestions\n1. Who waits?"


def test_article_resumes_after_teasers():
    source = separate_raw_text(f"{PASSAGE}\nRelated stories\nSeals return\n{PASSAGE}")
    assert source.passage == f"{PASSAGE}\n{PASSAGE}"


def test_numbered_paragraphs_after_instruction_are_passage():
    paragraphs = "\n".join(f"{number}. {line}" for number, line in enumerate(SENTENCES, 1))
    assert separate_raw_text(f"Read the text.\n{paragraphs}").passage == paragraphs


def test_english_line_is_removed_from_russian_text():
    assert separate_raw_text(f"Learn it by heart.\n\n{RUSSIAN_TEXT}").passage == RUSSIAN_TEXT


def test_text_of_only_questions_is_its_own_passage():
    text = "Questions\n1. Who waits?\n2. What does the ferry carry?"
    assert separate_raw_text(text).passage == text


@pytest.mark.parametrize(
    "cue_template",
    [
        "0:{index:02}\n{line}",
        "0:{index:02} {line}",
        "\ncue-{index}\n00:{index:02}.000 --> 00:{index:02}.900\n<v Ann>{line}</v>",
        "0:{index:02}\n{index} seconds\n{line}",
        "{index}\n00:00:{index:02},000 --> 00:00:{index:02},900\n{line}\n",
    ],
)
def test_sentences_are_joined_across_cues(cue_template):
    lines = textwrap.wrap(PASSAGE, 30)
    cues = (cue_template.format(index=index, line=line) for index, line in enumerate(lines))
    passage_lines = separate_raw_text("\n".join(cues)).passage.split("\n")
    assert " ".join(passage_lines) == " ".join(SENTENCES)
    assert all(line.endswith(".") for line in passage_lines)


def test_unpunctuated_cues_keep_their_lines():
    lines = ["we row across the bay", "we row all day", "and then we sleep"]
    text = "\n".join(f"[00:0{index}.50]{line}" for index, line in enumerate(lines))
    assert separate_raw_text(text).passage.split("\n") == lines


@pytest.mark.parametrize(
    ("template", "step"),
    [
        ("{number} {line}", 5),
        ("{line} {number}", 5),
        ("{line}\n{number}", 5),
        ("{number} {line}", 1),
        ("{line} {number}", 1),
        ("{line} (line {number})", 5),
    ],
)
def test_line_numbers_are_removed_from_wrapped_prose(template, step):
    paragraph = " ".join(HARD_TEXT.split())
    lines = (
        line if number % step else template.format(number=number, line=line)
        for number, line in enumerate(textwrap.wrap(paragraph, 50, break_on_hyphens=False), 1)
    )
    source = separate_raw_text("\n".join(lines))
    assert (source.passage, get_removed_kinds(source)) == (paragraph, {"line-number"})


def test_evenly_spaced_line_numbers_are_removed_from_joined_prose():
    paragraph = " ".join(SENTENCES)
    text = f"{paragraph} 5 {paragraph} 10 {paragraph} 15 {paragraph}"
    assert separate_raw_text(text).passage == " ".join([paragraph] * 4)


def test_hints_become_spans_and_survive_an_edit():
    contents = mark_apparatus("The ferry\nThe cliffs", ApparatusKind.CONTENTS)
    source = separate_raw_text(f"{contents}\n{PASSAGE}")
    assert (source.passage, source.body) == (PASSAGE, f"The ferry\nThe cliffs\n{PASSAGE}")
    assert separate_edited_text(f"{source.body} Yes.", source).passage == f"{PASSAGE} Yes."


def test_hints_are_removed_from_metadata():
    title = mark_apparatus("1", ApparatusKind.SECTION_NUMBER)
    assert make_record({"text": PASSAGE, "title": title}).title == "1"


def test_kept_span_is_still_kept_after_an_edit():
    source = separate_raw_text(f"{PASSAGE}\n1b, 2c, 3a").keep_all_spans()
    edited_source = separate_edited_text(f"Name: ____\n{source.body}", source)
    assert edited_source.passage == source.body


@given(
    st.lists(
        st.sampled_from(
            [*SENTENCES, "Questions", "Contents", "1. Why?", "0:01", "5", "A:", "¹", ""]
        )
        | st.text("\ufdd0\ufdd1\ufdde a.1[]\n", max_size=6)
    )
)
def test_spans_are_ordered_and_passage_is_never_emptied(lines):
    source = separate_raw_text("\n".join(lines))
    offsets = [0, *(offset for span in source.spans for offset in span[:2]), len(source.body)]
    assert offsets == sorted(offsets)
    assert source.passage or not normalize_text(source.body)
