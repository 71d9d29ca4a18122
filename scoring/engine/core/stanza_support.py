"""Locates and installs Stanza's models for any language. Stanza is imported only to download."""

from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from scoring.engine.core.model_download import READ_TIMEOUT_SECONDS, InstallError, install_directory

STANZA_BATCH_CHARACTER_COUNT = 50_000  # Enough sentences to keep a GPU busy.
STANZA_INDEX_FILE = "resources.json"


def get_stanza_directory(models_directory: Path) -> Path:
    """Return the directory for the installed Stanza's models. Each minor release has its own."""
    try:
        major, minor = version("stanza").split(".")[:2]
    except PackageNotFoundError:
        raise InstallError(
            'The Stanza parser is not installed. Run `pip install ".[stanza]"` in Levelshelf\'s '
            "source directory, or set LEVELSHELF_PARSER=spacy."
        ) from None
    return models_directory / f"stanza-{major}.{minor}"


def install_stanza_models(
    directory: Path, language_code: str, processors: str, description: str
) -> None:
    """Download the models of the comma-separated `processors`, unless `directory` has them intact.

    `description` appears in the InstallError raised on failure.
    """

    def download_models(temporary_directory: Path) -> Path:
        output_directory = temporary_directory / "models"
        _download_models(output_directory, language_code, processors)
        return output_directory

    install_directory(directory, download_models, description)


def _download_models(output_directory: Path, language_code: str, processors: str) -> None:
    import requests  # noqa: PLC0415
    import stanza  # noqa: PLC0415
    from stanza.resources import common as resources  # noqa: PLC0415

    # Stanza would fetch its index of models with no timeout.
    index_filename = f"resources_{resources.DEFAULT_RESOURCES_VERSION}.json"
    response = requests.get(
        f"{resources.DEFAULT_RESOURCES_URL}/{index_filename}", timeout=READ_TIMEOUT_SECONDS
    )
    response.raise_for_status()
    output_directory.mkdir()
    (output_directory / STANZA_INDEX_FILE).write_bytes(response.content)
    stanza.download(
        language_code, model_dir=str(output_directory), processors=processors, download_json=False
    )
