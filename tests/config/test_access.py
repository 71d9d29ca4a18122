"""Requests every URL as an anonymous client, a text's owner, another teacher and an admin."""

import io
import re
import zipfile
from collections import defaultdict
from contextlib import contextmanager
from copy import deepcopy
from itertools import product

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.config.access_data import SECRET, create_url_objects
from tests.support.api_client import ApiClient

ANONYMOUS = "anonymous"
OWNER = "owner"
NON_OWNER = "colleague"
ADMIN = "admin"
USERS = (ANONYMOUS, OWNER, NON_OWNER, ADMIN)

ANYONE = set(USERS)
AUTHENTICATED_USERS = {OWNER, NON_OWNER, ADMIN}
ADMIN_ONLY = {ADMIN}
OWNER_ONLY = {OWNER}
OWNER_OR_ADMIN = {OWNER, ADMIN}
NOBODY = set()

# The permitted users for each kind of text.
READ_RULE = {"shared": AUTHENTICATED_USERS, "private": OWNER_ONLY, "deleted": NOBODY}
CHANGE_RULE = {"shared": OWNER_OR_ADMIN, "private": OWNER_ONLY, "deleted": NOBODY}
RATE_RULE = {"shared": OWNER_ONLY, "private": NOBODY, "deleted": NOBODY}
MODERATE_RULE = {"shared": ADMIN_ONLY, "private": NOBODY, "deleted": NOBODY}

AUTHENTICATED_URL_NAMES = (
    "sign-out",
    "change-password",
    "tokens",
    "rate",
    "own-ratings",
    "library",
    "export-search",
    "filter-suggestions",
    "library-activity",
    "add-samples",
    "download-collection",
    "upload-collection",
    "new-text",
    "latest-upload",
    "deleted-texts",
    "compare-texts",
    "correct-word",
    "api:score",
    "api:score_batch",
    "api:vocabulary",
    "api:add",
    "api:search",
)
ADMIN_URL_NAMES = (
    "dashboard",
    "export-ratings",
    "moderation",
    "users",
    "user",
    "rename-invitation",
    "remove-invitation",
    "import-ratings",
    "undo-import",
    "settings",
    "update-collection-status",
    "word-lists",
    "remove-word-list",
    "models",
    "training-data",
    "retraining-status",
    "start-retraining",
    "activate-model",
    "activate-pretrained-model",
    "jobs",
    "retry-job",
    "retry-failed-texts",
    "study",
    "run-study",
    "study-features",
    "study-table",
    "study-figure",
)

# The permitted users by URL name. For a URL that identifies a text or an assignment, they depend
# on the kind of text.
ACCESS_RULES = {
    **dict.fromkeys(("health", "sign-in", "choose-password"), ANYONE),
    **dict.fromkeys(("api:openapi-json", "api:openapi-view"), ANYONE),
    **dict.fromkeys(("first-admin", "api:api-root"), NOBODY),
    **dict.fromkeys(AUTHENTICATED_URL_NAMES, AUTHENTICATED_USERS),
    **dict.fromkeys(ADMIN_URL_NAMES, ADMIN_ONLY),
    **dict.fromkeys(("text", "similar-texts", "handout", "retry-text", "api:fetch"), READ_RULE),
    "edit-text": CHANGE_RULE,
    "apparatus": READ_RULE,
    "update-apparatus": CHANGE_RULE,
    "delete-text": {**CHANGE_RULE, "deleted": OWNER_ONLY},
    **dict.fromkeys(
        ("moderate-text", "resolve-flag", "text-settings", "retry-failed-text"), MODERATE_RULE
    ),
    **dict.fromkeys(("reveal-level", "word-panel"), READ_RULE),
    "set-privacy": {"shared": OWNER_ONLY, "private": OWNER_ONLY, "deleted": NOBODY},
    "restore-text": {"shared": OWNER_OR_ADMIN, "private": OWNER_ONLY, "deleted": OWNER_ONLY},
    **dict.fromkeys(("assignment", "submit-answer"), RATE_RULE),
    "previous-assignment": AUTHENTICATED_USERS,
    **dict.fromkeys(("revoke-token", "upload-results", "cancel-upload"), OWNER_ONLY),
    **dict.fromkeys(("check-ocr", "discard-ocr", "ocr-preview"), OWNER_ONLY),
}
QUERY_PARAMETERS = [{"q": "cat"}, {"topic": "pets"}, {"format": "docx"}, {"format": "jsonl"}]
FORM_DATA = {"answer": "Advanced", "private": "no", "withdraw": "yes"}
# A GET may update the session, record a level exposure and create assignments. The stored
# table names are annotation_sighting for `LevelExposure` and annotation_turn for `Assignment`.
TABLES_WRITABLE_BY_GET = {"django_session", "annotation_sighting", "annotation_turn"}


def iter_routes(patterns=None, prefix=""):
    """Yield the namespaced name and the parameter names of every URL pattern."""
    for route in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(route, URLResolver):
            yield from iter_routes(
                route.url_patterns, f"{route.namespace}:" if route.namespace else prefix
            )
        else:
            yield f"{prefix}{route.name}", tuple(route.pattern.converters)


def iter_paths(url_parameters):
    """Yield the path of each URL for each kind of text, with the users permitted to request it."""
    for (name, parameters), (kind, ids) in product(iter_routes(), url_parameters.items()):
        if kind == "shared" or {"text_id", "id", "assignment_id", "flag_id"} & set(parameters):
            if name == "retry-job":
                ids = ids | {"job_id": ids["failed_job_id"]}
            path = reverse(name, kwargs={key: ids[key] for key in parameters})
            rule = ACCESS_RULES[name]
            yield path, rule[kind] if isinstance(rule, dict) else rule


def is_denied(response):
    redirects_to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return redirects_to_sign_in or response.status_code in (401, 403, 404)


def extract_response_text(response):
    """Return the headers and body in lower case. A ZIP body, such as a .docx, is decompressed."""
    body = response.getvalue()
    if body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(body))
        body = b"".join(map(archive.read, archive.namelist()))
    return f"{response.headers} {body.decode(errors='ignore')}".lower()


@contextmanager
def capture_written_tables():
    """Yield a set that collects the names of the tables that the block writes to."""
    tables = set()

    def record_table(execute, sql, *args):
        tables.update(re.findall(r'^(?:INSERT.*?INTO|UPDATE|DELETE FROM) "?(\w+)', sql))
        return execute(sql, *args)

    with connection.execute_wrapper(record_table):
        yield tables


@pytest.fixture
def clients(create_signed_in_client):
    """Return a client for each of `USERS`. Signed-in clients also send an API token."""
    clients = {ANONYMOUS: Client()}
    for name in sorted(AUTHENTICATED_USERS):
        clients[name] = client = create_signed_in_client(
            name, "admin" if name == ADMIN else "teacher"
        )
        api_client = ApiClient(client.user)
        api_client.get("texts")
        client.defaults["HTTP_AUTHORIZATION"] = api_client.headers["Authorization"]
    return clients


@pytest.fixture
def url_parameters(clients):
    return create_url_objects(clients[OWNER].user, clients[NON_OWNER].user)


def post_and_roll_back(client, path):
    """POST to `path` in a transaction, and roll it back.

    Return the response, the response after any redirect, and whether the POST wrote to a table
    other than the session table.
    """
    cookies = deepcopy(client.cookies)
    with transaction.atomic(), capture_written_tables() as written_tables:
        if path.startswith("/api/"):
            response = client.post(path, {}, content_type="application/json")
        else:
            response = client.post(path, FORM_DATA)
        has_written_to_database = bool(written_tables - {"django_session"})
        next_page = client.get(response.url) if response.status_code == 302 else response
        transaction.set_rollback(True)
    client.cookies = cookies
    return response, next_page, has_written_to_database


def test_access_rules_cover_every_url():
    assert {name for name, _ in iter_routes()} == set(ACCESS_RULES)


def check_access(user, client, url_parameters):
    """Request every URL as `user`. Return the rule violations, and the paths that show `SECRET`."""
    violations = defaultdict(list)
    secret_paths = set()
    for path, permitted_users in iter_paths(url_parameters):
        with capture_written_tables() as written_tables:
            get_responses = [client.get(path), client.get(path, headers={"HX-Request": "true"})]
            get_responses += [
                client.get(path, query)
                for query in QUERY_PARAMETERS
                if get_responses[0].status_code == 200
            ]
        if written_tables - TABLES_WRITABLE_BY_GET:
            violations[f"a GET wrote to {written_tables}"].append(path)
        post_response, next_page, has_written_to_database = post_and_roll_back(client, path)
        supported_responses = [
            response
            for response in (get_responses[0], post_response)
            if response.status_code != 405
        ]
        if {is_denied(response) for response in supported_responses} != {
            user not in permitted_users
        }:
            violations["wrongly denied" if user in permitted_users else "wrongly allowed"].append(
                path
            )
        if has_written_to_database and user not in permitted_users:
            violations["a denied POST wrote to the database"].append(path)
        for response in (*get_responses, post_response, next_page):
            assert response.status_code < 429, path
            assert "default-src 'self'" in response["Content-Security-Policy"]
            if SECRET in extract_response_text(response):
                secret_paths.add(path)
    return dict(violations), secret_paths


def test_urls_enforce_access_rules_and_show_private_texts_only_to_owner(clients, url_parameters):
    violations, secret_paths = {}, {}
    for user, client in clients.items():
        violations[user], secret_paths[user] = check_access(user, client, url_parameters)
    assert violations == {user: {} for user in USERS}
    assert secret_paths.pop(OWNER) >= {
        "/",
        "/texts/deleted/",
        "/library/suggestions/",
        "/api/v1/texts",
    }
    assert secret_paths == {ANONYMOUS: set(), NON_OWNER: set(), ADMIN: set()}


def test_urls_return_no_server_error_for_empty_library_or_form(admin_client):
    for name, parameters in iter_routes():
        path = reverse(name, kwargs=dict.fromkeys(parameters, 1))
        if name != "sign-out":
            assert (
                max(admin_client.get(path).status_code, admin_client.post(path).status_code) < 500
            ), path


def test_post_without_csrf_token_is_rejected(admin_client):
    csrf_client = Client(enforce_csrf_checks=True)
    csrf_client.cookies = admin_client.cookies
    for name, parameters in iter_routes():
        if not name.startswith("api:"):
            path = reverse(name, kwargs=dict.fromkeys(parameters, 1))
            assert "out of date" in csrf_client.post(path).text, path
