"""The command-line arguments that the accuracy benchmarks share."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from platformdirs import user_cache_path

from scoring.engine.parser_loading import PARSER_NAMES


def parse_arguments(docstring: str) -> Namespace:
    """Parse DATA, --parser and --models. The first line of `docstring` is the description."""
    default_models_directory = os.environ.get("LEVELSHELF_MODELS") or user_cache_path(
        "levelshelf", appauthor=False
    )
    parser = ArgumentParser(description=docstring.splitlines()[0])
    parser.add_argument(
        "data_directory", metavar="DATA", type=Path, help="the directory of public datasets"
    )
    parser.add_argument("--parser", choices=PARSER_NAMES, default="spacy")
    parser.add_argument(
        "--models", dest="models_directory", type=Path, default=default_models_directory
    )
    return parser.parse_args()
