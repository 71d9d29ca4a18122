"""Tests of reading and validating environment variables."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment


@pytest.mark.parametrize(
    ("read_setting", "value"),
    [
        (environment.read_time_zone, "Mars/Olympus"),
        (environment.read_time_zone, "Europe"),
        (environment.read_time_zone, "../etc"),
        (environment.read_public_url, "levels.example.org"),
        (environment.read_public_url, "https://"),
        (environment.read_public_url, "https://example.org/levels"),
        (environment.read_public_url, "https://me:hunter2@example.org"),
        (environment.read_host_names, "http://example.org"),
        (environment.read_proxy_address, "nginx"),
        (environment.read_path, "~no-such-user/data"),
        (environment.read_database_config, "levelshelf"),
        (environment.read_database_config, "mysql://me:hunter2@host/name"),
        (environment.read_database_config, "postgres://me:hunter2@host:port/name"),
        (environment.read_redis_url, "localhost:6379"),
        (environment.read_redis_url, "redis://:hunter2@host:port"),
    ],
)
def test_invalid_setting_error_names_variable_and_omits_password(monkeypatch, read_setting, value):
    monkeypatch.setenv("SETTING", value)
    with pytest.raises(ImproperlyConfigured, match=r"^SETTING must be ") as exc_info:
        read_setting("SETTING")
    assert "hunter2" not in str(exc_info.value)


@pytest.mark.parametrize(
    ("value", "expected_origin"),
    [
        ("HTTPS://Levels.Example.org:443/", "https://levels.example.org"),
        ("https://[::1]:8443", "https://[::1]:8443"),
        ("http://10.0.0.5:8080", "http://10.0.0.5:8080"),
    ],
)
def test_read_public_url_normalizes_to_origin(monkeypatch, value, expected_origin):
    monkeypatch.setenv("SETTING", value)
    assert environment.read_public_url("SETTING") == expected_origin


@pytest.mark.parametrize("command", ["status", "check"])
def test_command_reports_invalid_setting_in_one_line(installation, command):
    installation.environment["LEVELSHELF_TIME_ZONE"] = "London"
    message = installation.run(command, expect_success=False).stderr
    assert message == "LEVELSHELF_TIME_ZONE must be a time zone such as Europe/London or UTC.\n"


def test_status_command_does_not_import_pydantic(installation):
    installation.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    import_log = installation.run("status").stderr
    assert "django.db" in import_log
    assert "pydantic" not in import_log


def test_read_host_names_strips_port(monkeypatch):
    monkeypatch.setenv("SETTING", "levels.example.org:8000, [fd00::5]")
    assert environment.read_host_names("SETTING") == ["levels.example.org", "[fd00::5]"]
