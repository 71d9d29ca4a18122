"""An upgraded SQLite database has the same indexes as a new one, so it has the same query plans."""

import lzma

from benchmarks.harness.installation import Installation
from tests.fixtures import RELEASE_0_3_DATABASE

INDEX_QUERY = "SELECT name, sql FROM sqlite_master WHERE type IN ('index', 'trigger') ORDER BY 1"


def test_upgrade_creates_same_indexes_as_new_database(installation, tmp_path):
    database_path = tmp_path / "levelshelf.sqlite3"
    database_path.write_bytes(lzma.decompress(RELEASE_0_3_DATABASE.read_bytes()))
    with Installation(tmp_path) as upgraded_installation:
        upgraded_installation.run("status")
        installation.run("status")
        assert upgraded_installation.query(INDEX_QUERY) == installation.query(INDEX_QUERY)
