"""Tests for the FictionBook reader."""

import pytest

from benchmarks.harness.documents import make_zip
from tests.annotation.ingestion.helpers import get_read_error, read_single_record, read_with_hints

FB2_SOURCE = """<?xml version="1.0" encoding="utf-8"?>
<FictionBook xmlns:l="http://www.w3.org/1999/xlink"><description><title-info>
<author><first-name>Анна</first-name><last-name>Орлова</last-name></author>
<book-title>Зима</book-title><annotation><p>Реклама.</p></annotation></title-info>
<document-info><author><nickname>scanner</nickname></author></document-info></description>
<body><section><title><p>Глава 1</p><p>Снег</p></title><image l:href="#cover"/>
<p>Шёл <emphasis>снег</emphasis> & дождь.<a l:href="#n" type="note">[1]</a></p><empty-line/>
<poem><stanza><v>Белый снег,</v>
<v>Белый свет.</v></stanza></poem></section></body>
<body name="notes"><section id="n"><p>В январе.</p></section></body>
<binary id="cover">QUJD</binary></FictionBook>"""


def test_read_fb2_reads_headings_verse_and_notes_of_malformed_xml():
    assert read_with_hints(".fb2", FB2_SOURCE.encode()) == (
        ["Глава 1 Снег", "Шёл снег & дождь.[1]", "Белый снег,\nБелый свет.", "В январе."],
        [("note-mark", "[1]"), ("notes", "В январе.")],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1251"])
def test_read_fb2_extracts_title_and_author_inside_zip(encoding):
    data = make_zip({"a.fb2": FB2_SOURCE.replace("utf-8", encoding).encode(encoding)})
    record = read_single_record("a.fb2.zip", data)
    assert (record.title, record.author) == ("Зима", "Анна Орлова")


def test_read_fb2_rejects_other_xml():
    assert "not a FictionBook" in get_read_error("a.fb2", b"<feed><p>News</p></feed>")
