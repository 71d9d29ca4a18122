"""Tests for the order in which upload items are claimed."""

import pytest

from scoring.models import UploadItem
from scoring.uploads.queues import claim_interactive_item, process_next_bulk_item
from tests.support.uploads import post_upload


def make_files(file_count, prefix="a"):
    return {f"{prefix}{index}.txt": f"{prefix} {index}.".encode() for index in range(file_count)}


@pytest.mark.parametrize(
    ("files", "is_urgent"),
    [
        (make_files(5), True),
        (make_files(6), False),
        ({"large.pdf": bytes(6 * 2**20)}, False),
        ({"large.csv": bytes(2**20)}, False),
    ],
)
def test_only_small_upload_is_interactive(teacher_client, files, is_urgent):
    post_upload(teacher_client, files)
    assert bool(claim_interactive_item()) == is_urgent


def test_series_of_small_uploads_becomes_bulk_work(teacher_client):
    for _ in range(7):
        post_upload(teacher_client, make_files(1))
    assert UploadItem.objects.filter(is_urgent=True).count() == 5


def test_tiny_file_does_not_wait_for_same_users_larger_files(teacher_client):
    for index in range(6):
        post_upload(teacher_client, {f"{index}.pdf": bytes(2**18)})
    post_upload(teacher_client, make_files(1))
    names = [UploadItem.objects.get(pk=claim_interactive_item()).name for _ in range(2)]
    assert names == ["0.pdf", "a0.txt"]
    assert claim_interactive_item() is None


def test_tiny_files_of_one_user_share_one_thread(teacher_client, admin_client):
    post_upload(teacher_client, make_files(3))
    post_upload(admin_client, make_files(1, "b"))
    names = [UploadItem.objects.get(pk=claim_interactive_item()).name for _ in range(2)]
    assert names == ["a0.txt", "b0.txt"]
    assert claim_interactive_item() is None


def test_later_user_does_not_wait_for_earlier_bulk_upload(teacher_client, admin_client):
    post_upload(teacher_client, make_files(6))
    process_next_bulk_item()
    post_upload(admin_client, make_files(6, "b"))
    process_next_bulk_item()
    done_items = UploadItem.objects.filter(status="done")
    assert set(done_items.values_list("name", flat=True)) == {"a0.txt", "b0.txt"}
