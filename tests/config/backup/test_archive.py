"""Tests of the backup file format."""

import json
from zipfile import ZipFile

from config.backup.archive import MANIFEST_FILENAME, deserialize_manifest, serialize_manifest
from tests.fixtures import V1_BACKUP


def test_manifest_round_trip_reproduces_stored_json():
    with ZipFile(V1_BACKUP) as archive:
        stored_json = archive.read(MANIFEST_FILENAME).decode()
    manifest = deserialize_manifest(json.loads(stored_json))
    assert json.dumps(serialize_manifest(manifest), indent=1) == stored_json
