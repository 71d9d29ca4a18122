"""Tests of the broker settings."""

import shutil
import subprocess

import pytest

from benchmarks.harness.installation import Installation
from benchmarks.harness.services import NOT_INSTALLED_MESSAGE, Redis, find_free_port

PREPARE_BROKER_CODE = "from config.broker import *; prepare_broker(); prune_broker()"
# Prints the result of connecting to each of `urls`. None selects the configured URL.
CONNECT_CODE = """
from scoring.jobs.celery_app import app
for url in {urls!r}:
    try:
        app.connection_for_write(url).connect()
        print("connected")
    except Exception as error:
        print(error)
"""


class TlsRedis(Redis):
    """A Redis server that also listens on `tls_port`, with a self-signed certificate."""

    def initialize_directory(self):
        self.tls_port = find_free_port()
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=redis "
            "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
        )
        subprocess.run(command.split(), cwd=self.directory, check=True, capture_output=True)

    def build_command(self):
        options = "--tls-cert-file certificate.pem --tls-key-file key.pem --tls-auth-clients no"
        return [*super().build_command(), "--tls-port", self.tls_port, *options.split()]


def test_sqlite_broker_is_in_data_directory_with_url_characters(tmp_path):
    data_directory = tmp_path / "a;b?c%41 #é"
    Installation(data_directory).run("shell", "--no-imports", "-c", PREPARE_BROKER_CODE)
    assert list(tmp_path.iterdir()) == [data_directory]
    assert (data_directory / "broker.sqlite3").stat().st_size > 0


@pytest.mark.skipif(not shutil.which("redis-server"), reason=NOT_INSTALLED_MESSAGE)
def test_rediss_url_verifies_certificate_and_host_name(installation):
    with TlsRedis() as broker:
        url = installation.environment["REDIS_URL"] = f"rediss://127.0.0.1:{broker.tls_port}/0"
        trusted_url = f"{url}?ssl_ca_certs={broker.directory / 'certificate.pem'}"
        urls = [None, trusted_url, trusted_url.replace("127.0.0.1", "localhost")]
        result = installation.run("shell", "--no-imports", "-c", CONNECT_CODE.format(urls=urls))
    untrusted_result, trusted_result, wrong_host_result = result.stdout.splitlines()
    assert "CERTIFICATE_VERIFY_FAILED" in untrusted_result
    assert trusted_result == "connected"
    assert "Hostname mismatch" in wrong_host_result
