"""Tests for the lexicon's validator, and for the shipped files."""

import pytest
from django.core.management import CommandError, call_command

from scoring.engine.languages.english.lexicon.validation import list_errors

VALID_FILES = {
    "words/a.tsv": "able\tADJ\t2.0\t2.1\thaving the skill\nact\tVERB\t2.5\t2.5\tto do something",
    "phrases.tsv": "act up\tVERB\t5.0\t5.0\tto behave badly\t\t\tphrasal-verb",
    "spellings.tsv": "akt\tact",
    "inflections.tsv": "go\tVBD\twent",
}


@pytest.fixture
def write_lexicon(tmp_path):
    def write_files(changed_name="", old="", new=""):
        (tmp_path / "words").mkdir()
        for name, rows in VALID_FILES.items():
            content = rows.replace(old, new) if name == changed_name else rows
            (tmp_path / name).write_text(f"header\n{content}\n", encoding="utf-8")
        return tmp_path

    return write_files


def test_shipped_lexicon_is_valid_and_complete(capsys):
    call_command("check_lexicon")
    counts = dict(map(str.split, capsys.readouterr().out.splitlines()))
    assert int(counts["words"]) >= 20_000
    assert int(counts["phrases"]) >= 2_500


@pytest.mark.parametrize(
    ("name", "old", "new", "expected_error"),
    [
        ("words/a.tsv", "able", "axe", "words/a.tsv:3: 'act' must come before 'axe'"),
        ("words/a.tsv", "ADJ", "adjective", "words/a.tsv:2: pos='adjective'"),
        ("words/a.tsv", "2.0", "B1", "words/a.tsv:2: level='B1'"),
        ("words/a.tsv", "the skill", "a " * 15, "words/a.tsv:2: definition must have"),
        ("words/a.tsv", "skill", "skill\table", "words/a.tsv:2: substitutes include"),
        ("words/a.tsv", "able\tADJ", "act\tVERB", "words/a.tsv:2: example is required"),
        ("words/a.tsv", "\thaving the skill", "", "words/a.tsv:2: expected 5 to 9"),
        ("phrases.tsv", "phrasal-verb", "saying", "phrases.tsv:2: kind='saying'"),
        ("phrases.tsv", "-verb", "-verb\tafter=be", "phrases.tsv:2: constraint='after=be'"),
        ("spellings.tsv", "\tact", "\tacte", "spellings.tsv:2: headword='acte' has no entry"),
        ("inflections.tsv", "VBD", "past", "inflections.tsv:2: tag='past'"),
    ],
)
def test_list_errors_names_the_line(write_lexicon, name, old, new, expected_error):
    assert list_errors(write_lexicon(name, old, new))[0].startswith(expected_error)


def test_check_lexicon_fails_on_an_error(write_lexicon):
    with pytest.raises(CommandError, match=r"inflections\.tsv:2"):
        call_command("check_lexicon", write_lexicon("inflections.tsv", "VBD", "past"))
