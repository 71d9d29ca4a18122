"""Tests for the rater that the `import` command gives to each file."""

import zipfile

import pytest
from django.core.management import call_command

from annotation.models import RaterFile, Rating

pytestmark = pytest.mark.django_db


@pytest.fixture
def write_ratings(tmp_path):
    def write(owner, value):
        path = tmp_path / owner / "term1" / "ratings.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"text,value\nHello.,{value}")
        return path

    return write


def import_paths(*arguments):
    """Run `import`, and return the current values by rater name."""
    call_command("import", *arguments, "--no-wait")
    return dict(Rating.objects.current().values_list("rater__name", "value"))


@pytest.mark.parametrize("second_value", [2, 5])
def test_files_with_same_name_and_directory_name_have_different_raters(write_ratings, second_value):
    paths = [write_ratings("anna", 2), write_ratings("boris", second_value)]
    expected_values = {"term1/ratings.csv": 2, "boris/term1/ratings.csv": second_value}
    assert import_paths(*paths) == expected_values
    for path in reversed(paths):
        assert import_paths(path) == expected_values
    assert Rating.objects.count() == 2


def test_corrected_file_replaces_its_own_ratings(write_ratings, monkeypatch):
    import_paths(write_ratings("anna", 2), write_ratings("boris", 5))
    monkeypatch.chdir(write_ratings("boris", 4).parent)
    assert import_paths("ratings.csv") == {"term1/ratings.csv": 2, "boris/term1/ratings.csv": 4}


def test_file_imported_by_release_0_3_is_recognized_by_its_ratings(write_ratings):
    first_path = write_ratings("anna", 2)
    import_paths(first_path)
    RaterFile.objects.all().delete()
    expected_values = {"term1/ratings.csv": 2, "boris/term1/ratings.csv": 5}
    assert import_paths(write_ratings("boris", 5), first_path) == expected_values
    assert Rating.objects.count() == 2


def test_moved_file_keeps_its_rater(write_ratings):
    path = write_ratings("anna", 2)
    import_paths(path)
    path.unlink()
    assert import_paths(write_ratings("archive", 2)) == {"term1/ratings.csv": 2}


def test_archive_entries_have_different_raters(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for owner in ("anna", "boris"):
            archive.writestr(f"{owner}/term1/ratings.csv", "text,value\nHello.,2")
    assert [len(import_paths(tmp_path / "all.zip")) for _ in range(2)] == [2, 2]


def test_rater_option_names_rater(write_ratings):
    import_paths(write_ratings("anna", 2), "--rater", "Anna")
    assert import_paths(write_ratings("copy", 3), "--rater", "Anna") == {"Anna": 3}
