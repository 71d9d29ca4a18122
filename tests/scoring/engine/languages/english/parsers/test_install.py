"""Tests for downloading and installing the English parsers' models."""

import hashlib
import io
import json
import socket
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import PackageNotFoundError
from unittest import mock
from zipfile import ZipFile

import pytest

from scoring.engine.core import stanza_support
from scoring.engine.core.model_download import InstallError
from scoring.engine.languages.english.parsers import conda, install
from scoring.engine.languages.english.parsers.install import SPACY_DIRECTORY_NAME, SPACY_PACKAGE
from scoring.engine.parser_loading import install_parser


def build_zstd_tar(name, content):
    """Return a tar archive of one file, as a Zstandard frame with one uncompressed block."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        tar.addfile(entry, io.BytesIO(content))
    block_header = (buffer.tell() << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x00\x58" + block_header + buffer.getvalue()


@pytest.fixture
def package_bytes(monkeypatch, tmp_path):
    """Return the bytes of a minimal conda package, and patch the pinned checksums to match."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        member_path = f"site-packages/en_core_web_sm/{SPACY_DIRECTORY_NAME}/meta.json"
        archive.writestr("pkg-model.tar.zst", build_zstd_tar(member_path, b"{}"))
        archive.writestr("info-model.tar.zst", build_zstd_tar("info/index.json", b"{}"))
    digest = hashlib.sha256(buffer.getvalue()).hexdigest()
    monkeypatch.setattr(install, "SPACY_PACKAGE_SHA256", digest)
    checksums_path = tmp_path / "checksums.json"
    checksums_path.write_text(json.dumps({"meta.json": hashlib.sha256(b"{}").hexdigest()}))
    monkeypatch.setattr(install, "SPACY_CHECKSUMS_PATH", checksums_path)
    return buffer.getvalue()


@pytest.fixture
def served_package_path(file_server, monkeypatch):
    """Point `conda.CHANNEL` at `file_server`, and return the path that serves the package."""
    monkeypatch.setattr(conda, "CHANNEL", f"{file_server.url}/channel")
    directory = file_server.directory / "channel" / "noarch"
    directory.mkdir(parents=True)
    return directory / SPACY_PACKAGE


@pytest.fixture
def bound_socket(monkeypatch):
    """Point `conda.CHANNEL` at a loopback socket that is bound but not listening."""
    with socket.socket() as server_socket:
        server_socket.bind(("127.0.0.1", 0))
        monkeypatch.setattr(
            conda, "CHANNEL", f"http://127.0.0.1:{server_socket.getsockname()[1]}/channel"
        )
        yield server_socket


@pytest.fixture
def install_directory(tmp_path):
    return tmp_path / "models"


def assert_install_fails(install_directory, expected_message):
    with pytest.raises(InstallError, match=expected_message) as error_info:
        install_parser("spacy", install_directory)
    for expected_hint in ("levelshelf setup", "LEVELSHELF_MODELS", str(install_directory)):
        assert expected_hint in str(error_info.value)
    assert not [path for path in install_directory.iterdir() if path.is_dir()]


def test_install_parser_downloads_model_with_progress_on_stderr(
    install_directory, package_bytes, served_package_path, capsys
):
    served_package_path.write_bytes(package_bytes)
    install_parser("spacy", install_directory)
    assert (install_directory / SPACY_DIRECTORY_NAME / "meta.json").read_text() == "{}"
    captured = capsys.readouterr()
    assert "Downloading" in captured.err
    assert not captured.out


def test_concurrent_install_parser_calls_download_once(
    install_directory, package_bytes, served_package_path, file_server
):
    served_package_path.write_bytes(package_bytes)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(install_parser, ["spacy"] * 4, [install_directory] * 4))
    assert len(file_server.requested_paths) == 1


def test_install_parser_uses_local_package_without_download(
    install_directory, package_bytes, served_package_path, file_server
):
    install_directory.mkdir()
    (install_directory / SPACY_PACKAGE).write_bytes(package_bytes)
    install_parser("spacy", install_directory)
    assert (install_directory / SPACY_DIRECTORY_NAME / "meta.json").exists()
    assert not file_server.requested_paths


def test_install_parser_replaces_truncated_model_file(
    install_directory, package_bytes, served_package_path
):
    served_package_path.write_bytes(package_bytes)
    (install_directory / SPACY_DIRECTORY_NAME).mkdir(parents=True)
    (install_directory / SPACY_DIRECTORY_NAME / "meta.json").write_text("{")
    install_parser("spacy", install_directory)
    assert (install_directory / SPACY_DIRECTORY_NAME / "meta.json").read_text() == "{}"


def test_install_parser_rejects_checksum_mismatch(
    install_directory, package_bytes, served_package_path
):
    served_package_path.write_bytes(package_bytes + b"!")
    assert_install_fails(install_directory, "SHA-256")


def test_install_parser_reports_http_404(install_directory, served_package_path):
    assert_install_fails(install_directory, "404")


def test_install_parser_reports_refused_connection(install_directory, bound_socket):
    assert_install_fails(install_directory, "127.0.0.1")


def test_install_parser_reports_read_timeout(install_directory, bound_socket, monkeypatch):
    bound_socket.listen()
    monkeypatch.setattr(install, "READ_TIMEOUT_SECONDS", 0.2)
    assert_install_fails(install_directory, "Read timed out")


def test_install_spacy_imports_no_large_library_when_installed(models_dir):
    install_parser("spacy", models_dir)
    script = (
        "import pathlib, sys;"
        "from scoring.engine.languages.english.parsers.install import install_spacy;"
        "install_spacy(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    imported_modules = subprocess.check_output(
        [sys.executable, "-c", script, models_dir], text=True
    ).split()
    assert not {"spacy", "rattler", "numpy", "stanza", "torch"} & set(imported_modules)


def test_install_parser_reports_missing_stanza_extra(install_directory, monkeypatch):
    monkeypatch.setattr(stanza_support, "version", mock.Mock(side_effect=PackageNotFoundError))
    with pytest.raises(InstallError, match=r"pip install .*\[stanza\]"):
        install_parser("stanza", install_directory)
