"""Tests of the real server, with the test acting as a TLS-terminating reverse proxy."""

import re
import sqlite3
from contextlib import closing

import pytest
import requests

from benchmarks.harness.http_session import PASSWORD
from benchmarks.harness.installation import Installation

PUBLIC_URL = "https://levels.example.org"
FORWARDED_HEADERS = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9, 192.0.2.7"}


@pytest.fixture(scope="module")
def proxied_installation(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("data"), LEVELSHELF_URL=PUBLIC_URL) as installation:
        yield installation.serve(worker_count=0)


def send_proxied_request(proxied_installation, path, cookies=None, **fields):
    """Send a GET, or a POST if there are `fields`, with a proxy's forwarding headers.

    The original Host header is not forwarded, which is nginx's default.
    """
    if fields:
        fields["csrfmiddlewaretoken"] = cookies["levelshelf_csrf"]
    return requests.request(
        "POST" if fields else "GET",
        proxied_installation.url + path,
        data=fields,
        cookies=cookies,
        headers={**FORWARDED_HEADERS, "Origin": PUBLIC_URL},
        allow_redirects=False,
    )


def test_django_deploy_check_reports_no_issues(proxied_installation):
    result = proxied_installation.run("check", "--deploy", "--fail-level", "DEBUG")
    assert "no issues (0 silenced)" in result.stdout


def test_http_redirects_to_public_url_except_health_check(proxied_installation):
    response = requests.get(f"{proxied_installation.url}/rate/?a=b", allow_redirects=False)
    assert response.headers["Location"] == f"{PUBLIC_URL}/rate/?a=b"
    assert (
        requests.get(f"{proxied_installation.url}/healthz", allow_redirects=False).status_code
        == 200
    )


@pytest.mark.parametrize(
    ("host", "expected_status"), [("levels.example.org", 200), ("example.com", 400)]
)
def test_server_accepts_only_allowed_host(proxied_installation, host, expected_status):
    response = requests.get(
        f"{proxied_installation.url}/sign-in/", headers={**FORWARDED_HEADERS, "Host": host}
    )
    assert response.status_code == expected_status


def test_links_use_public_url_and_cookies_are_secure(proxied_installation):
    path = re.findall(rf"{PUBLIC_URL}(\S+)", proxied_installation.server.stdout.readline())[0]
    form_response = send_proxied_request(proxied_installation, path)
    assert "max-age=31536000" in form_response.headers["Strict-Transport-Security"]
    fields = {"username": "Head", "password": PASSWORD, "password_again": PASSWORD}
    sign_in_response = send_proxied_request(
        proxied_installation, path, form_response.cookies.get_dict(), **fields
    )
    assert [cookie.secure for cookie in sign_in_response.cookies] == [True] * 3
    user_page = send_proxied_request(
        proxied_installation, "/people/1/", sign_in_response.cookies.get_dict()
    ).text
    assert f'value="{PUBLIC_URL}/password/' in user_page
    assert "only on this computer" not in user_page


def test_client_address_is_last_forwarded_address(proxied_installation):
    send_proxied_request(
        proxied_installation,
        "/sign-in/",
        send_proxied_request(proxied_installation, "/sign-in/").cookies.get_dict(),
        username="a",
        password="b",
    )
    with closing(
        sqlite3.connect(proxied_installation.data_directory / "levelshelf.sqlite3")
    ) as connection:
        addresses = connection.execute("SELECT ip_address FROM axes_accessattempt").fetchall()
    assert addresses == [("192.0.2.7",)]


def test_forwarded_headers_from_untrusted_address_are_ignored(installation):
    installation.environment |= {"LEVELSHELF_URL": PUBLIC_URL, "LEVELSHELF_PROXY": "192.0.2.1"}
    assert send_proxied_request(installation.serve(worker_count=0), "/sign-in/").status_code == 301
