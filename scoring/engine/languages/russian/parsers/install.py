"""Installs the Russian parsers' models, once per process."""

from functools import cache
from pathlib import Path

from scoring.engine.core.stanza_support import get_stanza_directory, install_stanza_models

# The dependency parser needs Stanza's lemmas, although the Document uses the dictionary's.
STANZA_PROCESSORS = "tokenize,pos,lemma,depparse"


def install_slovnet(models_directory: Path) -> None:
    """Do nothing: Slovnet's models are in natasha's wheel."""


@cache
def install_russian_stanza(models_directory: Path) -> None:
    directory = get_russian_stanza_directory(models_directory)
    install_stanza_models(directory, "ru", STANZA_PROCESSORS, "Stanza's Russian models")


def get_russian_stanza_directory(models_directory: Path) -> Path:
    return models_directory / f"{get_stanza_directory(models_directory).name}-ru"
