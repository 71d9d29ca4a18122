"""Reads and validates environment variables.

Each reader takes the name of a variable, and raises `ImproperlyConfigured` with a one-line message
if its value is invalid.
"""

import re
import warnings
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

env = environ.Env()


def _make_setting_error(variable: str, expected: str) -> ImproperlyConfigured:
    """Return the error for an invalid `variable`. It omits the value, which may hold a password."""
    return ImproperlyConfigured(f"{variable} must be {expected}.")


def read_path(variable: str) -> Path | None:
    """Return the absolute path in `variable`, or None if it is unset."""
    value = env.str(variable, "")
    try:
        return Path(value).expanduser().resolve() if value else None
    except RuntimeError as error:
        raise _make_setting_error(
            variable, "a path such as /srv/levelshelf or ~/levelshelf"
        ) from error


def read_time_zone(variable: str) -> str:
    """Return the IANA time zone name in `variable`, or UTC if it is unset."""
    try:
        return ZoneInfo(env.str(variable, "") or "UTC").key
    except (KeyError, OSError, ValueError) as error:
        raise _make_setting_error(variable, "a time zone such as Europe/London or UTC") from error


def read_public_url(variable: str) -> str:
    """Return the URL in `variable` as an origin: lower case, no trailing slash, no default port."""
    value: str = env.str(variable, "").lower().rstrip("/")
    scheme, _, host = value.partition("://")
    if value and not (scheme in ("http", "https") and split_domain_port(host)[0]):
        raise _make_setting_error(
            variable, "a URL with no path, such as https://levels.example.org"
        )
    return value.removesuffix(":443" if scheme == "https" else ":80")


def read_host_names(variable: str) -> list[str]:
    """Return the comma-separated host names in `variable`, without ports.

    Django strips a request's port before matching, so a name with a port would never match.
    """
    host_names = [re.sub(r":\d+$", "", name.strip()) for name in env.list(variable, default=[])]
    if any("/" in name for name in host_names):
        raise _make_setting_error(
            variable, "host names with no scheme, such as levels.example.org,10.0.0.5"
        )
    return host_names


def read_proxy_address(variable: str) -> str:
    """Return the IP address or `*` in `variable`, or 127.0.0.1 if it is unset."""
    value: str = env.str(variable, "") or "127.0.0.1"
    try:
        return value if value == "*" else str(ip_address(value))
    except ValueError as error:
        raise _make_setting_error(
            variable, "an IP address such as 10.0.0.2, or * for any address"
        ) from error


def read_database_config(variable: str) -> dict[str, Any] | None:
    """Return the `DATABASES` entry for the URL in `variable`, or None if it is unset."""
    if not (value := env.str(variable, "")):
        return None
    setting_error = _make_setting_error(variable, "a URL such as postgres://user@host/name")
    try:
        with warnings.catch_warnings(action="ignore"):
            database_config: dict[str, Any] = env.db_url_config(value)
    except ValueError as error:
        raise setting_error from error
    if not database_config.get("ENGINE", "").endswith((".postgresql", ".sqlite3")):
        raise setting_error
    return database_config


def read_redis_url(variable: str) -> str:
    """Return the Redis URL in `variable`, or an empty string if it is unset."""
    value: str = env.str(variable, "")
    setting_error = _make_setting_error(variable, "a URL such as redis://host:6379/0")
    try:
        parts = urlsplit(value)
        is_valid = parts.scheme in ("redis", "rediss", "redis+socket") and parts.port != 0
    except ValueError as error:
        raise setting_error from error
    if value and not is_valid:
        raise setting_error
    return value
