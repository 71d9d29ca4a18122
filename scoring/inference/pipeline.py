"""Configures the feature extraction pipeline (parser, encoder, frequency list) from settings."""

import gc
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Q

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.frequency_lists import read_frequency_list
from annotation.partitions import ENGLISH
from scoring.engine.analyser import Analyser
from scoring.engine.core.model_download import InstallError
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import ENCODER_ID, install_encoder, load_encoder
from scoring.engine.languages import load_language
from scoring.engine.parser_loading import (
    PARSER_NAMES,
    install_parser,
    load_parser,
    read_parser_fingerprint,
)


def get_parser_name(language: str) -> str:
    """Return `settings.PARSER` if `language` supports it, or else the language's default parser."""
    configured_parser: str = settings.PARSER
    language_spec = load_language(language)
    return (
        configured_parser
        if configured_parser in language_spec.parser_backends
        else language_spec.default_parser
    )


def get_pipeline_version(language: str) -> dict[str, str]:
    """Return the `Analysis` field values that identify the current pipeline for `language`.

    `feature_version` joins the language's version, the encoder id and the frequency list's
    fingerprint, so that one indexed column detects a change in any of them.
    """
    language_spec = load_language(language)
    version_parts = (
        str(language_spec.feature_version),
        ENCODER_ID if language_spec.uses_encoder else "",
        _get_word_ranks(language).fingerprint,
    )
    parser_name = get_parser_name(language)
    parser = f"{parser_name}+{read_parser_fingerprint(parser_name, settings.MODELS_DIR, language)}"
    return {"parser": parser.rstrip("+"), "feature_version": "+".join(filter(None, version_parts))}


def build_pipeline_filter(language: str) -> Q:
    """Return the condition that the current pipeline for `language` produced an `Analysis`.

    On a host without the parser's models, such as a web server, any model fingerprint matches.
    """
    version = get_pipeline_version(language)
    return Q(parser__startswith=version["parser"], feature_version=version["feature_version"])


def install_models(language: str = ENGLISH.code) -> None:
    """Download the missing models for `language`.

    Raises ImproperlyConfigured if a setting is invalid or a download fails.
    """
    if settings.PARSER not in PARSER_NAMES:
        raise ImproperlyConfigured(
            f"LEVELSHELF_PARSER is “{settings.PARSER}”. It must be {' or '.join(PARSER_NAMES)}."
        )
    _get_word_ranks(language)
    try:
        install_parser(get_parser_name(language), settings.MODELS_DIR, language)
        if load_language(language).uses_encoder:
            install_encoder(settings.MODELS_DIR)
    except InstallError as error:
        raise ImproperlyConfigured(error) from error


def load_analyser(language: str = ENGLISH.code) -> Analyser:
    """Return an analyser for `language`, downloading its models if necessary."""
    # Parsing makes millions of short-lived tuples and few cycles. With the default threshold,
    # garbage collection adds 3.6% to the CPU time of `score` on 567 articles.
    gc.set_threshold(100_000)
    install_models(language)
    language_spec = load_language(language)
    parser = load_parser(get_parser_name(language), settings.MODELS_DIR, language)
    encoder = load_encoder(settings.MODELS_DIR) if language_spec.uses_encoder else None
    return Analyser(language_spec, parser, _get_word_ranks(language), encoder)


def _get_word_ranks(language: str) -> WordRanks:
    """Return the word ranks for `language`. A custom frequency list applies only to English."""
    return _load_word_ranks(settings.FREQUENCY_LIST_PATH if language == ENGLISH.code else None)


@cache
def _load_word_ranks(path: Path | None) -> WordRanks:
    try:
        return WordRanks(read_frequency_list(path.read_bytes()) if path else None)
    except (OSError, IngestionError) as error:
        raise ImproperlyConfigured(f"LEVELSHELF_FREQUENCY_LIST: {error}") from error
