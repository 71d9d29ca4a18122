"""Tests the installation and checksum verification of model directories."""

import hashlib
from unittest import mock

import pytest

from scoring.engine.core.model_download import CHECKSUMS_FILE, InstallError, install_directory

WEIGHTS = b"0123456789"
PINNED_CHECKSUMS = {"layers/weights": hashlib.sha256(WEIGHTS).hexdigest()}


def build_model(temporary_directory, weights=WEIGHTS):
    (temporary_directory / "model" / "layers").mkdir(parents=True)
    (temporary_directory / "model" / "layers" / "weights").write_bytes(weights)
    return temporary_directory / "model"


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "models" / "model"


@pytest.mark.parametrize("pinned_checksums", [None, PINNED_CHECKSUMS], ids=["recorded", "pinned"])
@pytest.mark.parametrize("corrupt_content", [None, b"", b"01234", b"0123456780"])
def test_install_directory_replaces_corrupt_file(directory, pinned_checksums, corrupt_content):
    install_directory(directory, build_model, "a model", pinned_checksums=pinned_checksums)
    weights_path = directory / "layers" / "weights"
    weights_path.unlink()
    if corrupt_content is not None:
        weights_path.write_bytes(corrupt_content)

    install_directory(directory, build_model, "a model", pinned_checksums=pinned_checksums)

    assert weights_path.read_bytes() == WEIGHTS
    assert [path for path in directory.parent.iterdir() if path.is_dir()] == [directory]


def test_install_directory_rebuilds_when_checksums_file_is_truncated(directory):
    build = mock.Mock(wraps=build_model)
    install_directory(directory, build, "a model")
    (directory / CHECKSUMS_FILE).write_text("{")
    install_directory(directory, build, "a model")
    assert build.call_count == 2


def test_install_directory_ignores_extra_files(directory):
    build = mock.Mock(wraps=build_model)
    install_directory(directory, build, "a model")
    (directory / ".DS_Store").touch()
    install_directory(directory, build, "a model")
    assert build.call_count == 1


def test_install_directory_rejects_download_with_wrong_checksum(directory):
    with pytest.raises(InstallError, match="pinned SHA-256"):
        install_directory(
            directory,
            lambda temporary_directory: build_model(temporary_directory, b"other"),
            "a model",
            pinned_checksums=PINNED_CHECKSUMS,
        )
    assert not directory.exists()


def test_install_directory_keeps_existing_files_when_build_fails(directory):
    directory.mkdir(parents=True)
    (directory / "weights").write_bytes(WEIGHTS)
    with pytest.raises(InstallError, match="a model: offline"):
        install_directory(directory, mock.Mock(side_effect=OSError("offline")), "a model")
    assert (directory / "weights").read_bytes() == WEIGHTS
