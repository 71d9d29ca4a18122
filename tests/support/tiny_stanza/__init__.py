"""Tiny Stanza models for tests. Tests that use them are skipped without the `[stanza]` extra."""

from pathlib import Path

import pytest


def build_models(models_directory: Path) -> None:
    """Train models into `models_directory`, in the layout of installed Stanza models."""
    pytest.importorskip("stanza")
    from tests.support.tiny_stanza.training import train_models  # noqa: PLC0415

    train_models(models_directory)


@pytest.fixture(scope="session")
def stanza_models(tmp_path_factory):
    """Return a directory for LEVELSHELF_MODELS. It is built once, even if imported repeatedly."""
    models_directory = tmp_path_factory.getbasetemp() / "stanza-models"
    if not models_directory.exists():
        build_models(models_directory)
    return models_directory
