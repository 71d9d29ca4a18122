"""Installs and loads a language's parser by name."""

import hashlib
import json
from functools import cache
from pathlib import Path

from scoring.engine.core.model_download import CHECKSUMS_FILE, InstallError
from scoring.engine.core.parser import Parser, ParserBackend
from scoring.engine.core.stanza_support import STANZA_INDEX_FILE
from scoring.engine.languages import load_language
from scoring.engine.languages.english.parsers.backends import PARSER_BACKENDS

# The valid values of LEVELSHELF_PARSER are the English parser names. A language that lacks the
# configured parser uses its default.
PARSER_NAMES = tuple(PARSER_BACKENDS)
FINGERPRINT_LENGTH = 8


def install_parser(name: str, models_directory: Path, language_code: str = "en") -> None:
    """Download the missing models of the parser `name`, showing progress on stderr."""
    load_language(language_code).parser_backends[name].install(models_directory)


def load_parser(name: str, models_directory: Path, language_code: str = "en") -> Parser:
    """Return the parser `name` for `language_code`, installing and loading it on the first call."""
    return _install_and_load(load_language(language_code).parser_backends[name], models_directory)


def read_parser_fingerprint(name: str, models_directory: Path, language_code: str = "en") -> str:
    """Return a digest of the checksums recorded when the models of parser `name` were installed.

    Returns "" if its models are pinned or are not installed. No model file is read.
    """
    get_directory = load_language(language_code).parser_backends[name].get_unpinned_directory
    if get_directory is None:
        return ""
    try:
        checksums = json.loads((get_directory(models_directory) / CHECKSUMS_FILE).read_bytes())
    except InstallError, OSError, ValueError:
        return ""
    # The index changes whenever a model of any language is republished.
    checksums.pop(STANZA_INDEX_FILE, None)
    digest = hashlib.sha256(json.dumps(checksums, sort_keys=True).encode())
    return digest.hexdigest()[:FINGERPRINT_LENGTH]


@cache
def _install_and_load(backend: ParserBackend, models_directory: Path) -> Parser:
    backend.install(models_directory)
    return backend.load(models_directory)
