"""The Russian parsers by name. Imports are deferred: they take seconds, and Stanza is optional."""

from pathlib import Path

from scoring.engine.core.parser import Parser, ParserBackend
from scoring.engine.languages.russian.parsers.install import (
    get_russian_stanza_directory,
    install_russian_stanza,
    install_slovnet,
)


def _load_slovnet_parser(models_directory: Path) -> Parser:
    from scoring.engine.languages.russian.parsers.slovnet_parser import SlovnetParser  # noqa: PLC0415

    return SlovnetParser(models_directory)


def _load_stanza_parser(models_directory: Path) -> Parser:
    from scoring.engine.languages.russian.parsers.stanza_parser import RussianStanzaParser  # noqa: PLC0415

    return RussianStanzaParser(models_directory)


PARSER_BACKENDS = {
    "slovnet": ParserBackend(install_slovnet, _load_slovnet_parser),
    "stanza": ParserBackend(
        install_russian_stanza, _load_stanza_parser, get_russian_stanza_directory
    ),
}
