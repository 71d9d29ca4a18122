"""Fixtures and hooks for the whole test suite."""

import hypothesis
import pytest
from django.conf import settings
from django.core.cache import cache
from django.test import Client

from annotation.models import User
from benchmarks.harness.installation import Installation
from scoring.engine.parser_loading import load_parser
from scoring.search import vector_index
from tests.support.tiny_stanza import stanza_models  # noqa: F401 (a fixture)

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Run the slowest tests first, so that parallel workers finish at about the same time."""
    items.sort(key=lambda item: "tests/stacks/" not in item.nodeid)


@pytest.fixture(autouse=True)
def clear_topic_index():
    """Clear the embeddings cached by row id, because ids are reused after a test's rollback."""
    vector_index.TOPIC_INDEX.clear()


@pytest.fixture(autouse=True)
def clear_rate_limits():
    cache.clear()


@pytest.fixture(scope="session")
def models_dir():
    return settings.MODELS_DIR


@pytest.fixture(scope="session")
def parser(models_dir):
    return load_parser("spacy", models_dir)


@pytest.fixture(scope="session")
def parse_text(parser):
    """Return a function that parses one English text into a `Document`."""
    return lambda text: next(parser.parse_texts([text]))


@pytest.fixture
def create_signed_in_client(db):
    """Return a function that returns a client signed in as `name`, creating the user if missing."""

    def create_client(name, role="teacher"):
        user = User.objects.filter(username=name).first()
        client = Client()
        client.user = user or User.objects.create_user(name, "correct horse", role)
        client.force_login(client.user)
        return client

    return create_client


@pytest.fixture
def teacher_client(create_signed_in_client):
    return create_signed_in_client("teacher")


@pytest.fixture
def admin_client(create_signed_in_client):
    return create_signed_in_client("admin", "admin")


@pytest.fixture
def installation(tmp_path):
    """Yield a SQLite `Installation` whose data directory does not exist yet."""
    with Installation(tmp_path / "data") as new_installation:
        yield new_installation
