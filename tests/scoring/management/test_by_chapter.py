"""Tests for the `--by-chapter` option of the commands that read files."""

import io

from django.core.management import call_command

from annotation.models import Text
from benchmarks.harness.documents import make_epub
from tests.support.factories import HARD_TEXT, MEDIUM_TEXT


def test_import_command_adds_book_by_chapter(db, tmp_path):
    path = tmp_path / "Tales.epub"
    path.write_bytes(make_epub(MEDIUM_TEXT, HARD_TEXT))
    call_command("import", path, "--by-chapter", "--no-wait", stdout=io.StringIO())
    assert set(Text.objects.values_list("title", "collection")) == {
        ("Tales (1/2): Part 1", "Tales"),
        ("Tales (2/2): Part 2", "Tales"),
    }
