"""Tests the language registry."""

import subprocess
import sys

import pytest

from annotation.partitions import LANGUAGES
from scoring.engine.languages import LANGUAGE_LOADERS, load_language


def test_engine_and_annotation_define_the_same_languages():
    definitions = {code: load_language(code) for code in LANGUAGE_LOADERS}
    assert {code: (language.code, language.name) for code, language in definitions.items()} == {
        code: (language.code, language.name) for code, language in LANGUAGES.items()
    }


@pytest.mark.parametrize("code", LANGUAGE_LOADERS)
def test_default_parser_has_a_backend(code):
    language = load_language(code)
    assert language.default_parser in language.parser_backends


def test_load_language_imports_no_parser_or_training_library():
    script = (
        "import sys; from scoring.engine.languages import LANGUAGE_LOADERS, load_language;"
        "list(map(load_language, LANGUAGE_LOADERS)); print(*sys.modules)"
    )
    imported_modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"spacy", "stanza", "natasha", "sklearn", "scipy", "matplotlib"} & set(
        imported_modules
    )
