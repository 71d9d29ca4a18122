"""The English parser backends by name.

Parser modules are imported lazily, because importing them takes seconds and Stanza is optional.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import cast

from scoring.engine.core.parser import Parser, ParserBackend
from scoring.engine.core.stanza_support import get_stanza_directory
from scoring.engine.languages.english.parsers.install import install_spacy, install_stanza


def _load_spacy_parser(models_directory: Path) -> Parser:
    # spaCy's thinc imports torch whenever the Stanza extra has installed it, but never uses it
    # here. That import takes 1.4 s of CPU time, 9% of a `score` run on 250 articles.
    with _block_import("torch"):
        from scoring.engine.languages.english.parsers.spacy_parser import SpacyParser  # noqa: PLC0415

    return SpacyParser(models_directory)


def _load_stanza_parser(models_directory: Path) -> Parser:
    from scoring.engine.languages.english.parsers.stanza_parser import StanzaParser  # noqa: PLC0415

    return StanzaParser(models_directory)


@contextmanager
def _block_import(module_name: str) -> Iterator[None]:
    """Make importing `module_name` raise ImportError, unless it is already imported."""
    if module_name in sys.modules:
        yield
        return
    sys.modules[module_name] = cast(ModuleType, None)
    try:
        yield
    finally:
        del sys.modules[module_name]


PARSER_BACKENDS = {
    "spacy": ParserBackend(install_spacy, _load_spacy_parser),
    "stanza": ParserBackend(install_stanza, _load_stanza_parser, get_stanza_directory),
}
