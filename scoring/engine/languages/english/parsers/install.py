"""Installs the English parsers' models, once per process.

Verifying an existing installation imports no large library.
"""

import json
from functools import cache
from pathlib import Path

from scoring.engine.core.model_download import READ_TIMEOUT_SECONDS, install_directory
from scoring.engine.core.stanza_support import get_stanza_directory, install_stanza_models

SPACY_DIRECTORY_NAME = "en_core_web_sm-3.8.0"
SPACY_PACKAGE = "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
SPACY_PACKAGE_BYTES = 12_733_133
SPACY_PACKAGE_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
# The checksums of the files in that package, as `record_checksums` writes them.
SPACY_CHECKSUMS_PATH = Path(__file__).with_name("spacy-checksums.json")
# Stanza adds its multi-word token expander when the tokenizer needs one.
STANZA_PROCESSORS = "tokenize,pos,lemma,depparse,constituency,ner"


@cache
def install_spacy(models_directory: Path) -> None:
    """Install spaCy's English model in `models_directory`, unless an intact copy is there."""

    def unpack_package(temporary_directory: Path) -> Path:
        from scoring.engine.languages.english.parsers import conda  # noqa: PLC0415

        archive = models_directory / SPACY_PACKAGE
        if not archive.exists():
            archive = temporary_directory / SPACY_PACKAGE
            conda.download_package(
                SPACY_PACKAGE, SPACY_PACKAGE_BYTES, archive, READ_TIMEOUT_SECONDS
            )
        package_directory = temporary_directory / "package"
        conda.extract_package(archive, SPACY_PACKAGE_SHA256, package_directory)
        return package_directory / "site-packages" / "en_core_web_sm" / SPACY_DIRECTORY_NAME

    install_directory(
        models_directory / SPACY_DIRECTORY_NAME,
        unpack_package,
        "spaCy's English model",
        pinned_checksums=json.loads(SPACY_CHECKSUMS_PATH.read_bytes()),
        error_hint=f" You can also put conda-forge's file {SPACY_PACKAGE} in that directory.",
    )


@cache
def install_stanza(models_directory: Path) -> None:
    """Install Stanza's English models in `models_directory`, unless they are already there."""
    directory = get_stanza_directory(models_directory)
    install_stanza_models(directory, "en", STANZA_PROCESSORS, "Stanza's English models")
