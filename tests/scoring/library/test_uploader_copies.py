"""Tests that a user who uploads a colleague's text keeps it when the colleague unshares it."""

import pytest

from annotation.ingestion.records import Record
from annotation.models import LevelExposure, Text
from scoring.library.editing import update_text
from tests.support.factories import CEFR_PARTITION, EASY_TEXT, HARD_TEXT, add_text

UNSHARE_ACTIONS = ["privacy", "delete"]


@pytest.fixture
def owner_client(create_signed_in_client):
    return create_signed_in_client("owner")


@pytest.fixture
def original(owner_client):
    return add_text(added_by=owner_client.user, title="Cats", tags="pets")


def upload_text(client, **fields):
    return client.post("/texts/new/", {"text": EASY_TEXT, **fields})


def unshare_text(client, text, action):
    return client.post(f"/texts/{text.pk}/{action}/", {"private": "yes"}, follow=True)


@pytest.mark.parametrize("action", UNSHARE_ACTIONS)
@pytest.mark.parametrize("is_private", [False, True])
def test_uploader_keeps_text_at_same_url(
    owner_client, teacher_client, admin_client, original, action, is_private
):
    url = upload_text(teacher_client, is_private=is_private).url
    owner_page = unshare_text(owner_client, original, action)
    unshare_text(owner_client, original, action)

    copy = teacher_client.get(url, follow=True).context["text"]
    assert copy == Text.objects.exclude(pk=original.pk).get()
    assert (copy.added_by, copy.is_shared) == (teacher_client.user, not is_private)
    assert (copy.body, copy.title, copy.tags.get().name) == (original.body, "Cats", "pets")
    assert ("A colleague also added" in owner_page.text) == (not is_private)
    assert admin_client.get(url).status_code == 404


def test_every_uploader_keeps_text_after_successive_deletions(
    owner_client, create_signed_in_client, original
):
    second, third, private = map(create_signed_in_client, ["second", "third", "private"])
    for client in (second, third, private):
        upload_text(client, is_private=client is private)
    unshare_text(owner_client, original, "delete")
    unshare_text(second, second.user.texts.get(), "delete")
    for client in (third, private):
        page = client.get(original.get_absolute_url(), follow=True)
        assert page.context["text"].added_by == client.user


def test_deletion_by_admin_creates_no_copy(teacher_client, admin_client, original):
    upload_text(teacher_client)
    unshare_text(admin_client, original, "delete")
    assert not Text.objects.shared().exists()


def test_copy_inherits_level_exposures(owner_client, teacher_client, admin_client, original):
    upload_text(teacher_client)
    LevelExposure.objects.create(text=original, rater=admin_client.user.rater)
    unshare_text(owner_client, original, "delete")
    assert (
        Text.objects.shared().get().level_exposures.filter(rater=admin_client.user.rater).exists()
    )


def test_private_reupload_by_owner_leaves_copy(owner_client, teacher_client, original):
    upload_text(teacher_client)
    upload_text(owner_client, is_private=True)
    assert Text.objects.shared().get().added_by == teacher_client.user


@pytest.mark.parametrize("is_private", [False, True])
def test_uploader_keeps_original_content_after_edit(
    owner_client, teacher_client, original, is_private
):
    upload_text(teacher_client, is_private=is_private)
    update_text(original.pk, Record(HARD_TEXT, tags="exam"), CEFR_PARTITION, owner_client.user)
    owner_page = unshare_text(owner_client, original, "privacy")

    assert "A colleague also added" not in owner_page.text
    copy = Text.objects.exclude(pk=original.pk).get()
    assert (copy.added_by, copy.is_shared) == (teacher_client.user, not is_private)
    assert (copy.body, copy.title, copy.tags.get().name) == (original.body, "Cats", "pets")


def test_metadata_edit_creates_no_copy(owner_client, teacher_client, original):
    upload_text(teacher_client)
    update_text(original.pk, Record(EASY_TEXT, title="Dogs"), CEFR_PARTITION, owner_client.user)
    assert Text.objects.get().duplicate_uploads.get().copy is None


@pytest.mark.parametrize("action", UNSHARE_ACTIONS)
def test_owner_keeps_text_after_restore_merges_it(owner_client, teacher_client, original, action):
    upload_text(teacher_client)
    unshare_text(owner_client, original, "delete")
    owner_client.post(f"/texts/{original.pk}/restore/")
    unshare_text(teacher_client, teacher_client.user.texts.get(), action)
    assert Text.objects.visible_to(owner_client.user).get().added_by == owner_client.user


def test_restore_transfers_pending_uploads(
    teacher_client, admin_client, create_signed_in_client, original
):
    upload_text(teacher_client, is_private=True)
    unshare_text(admin_client, original, "delete")
    target_client = create_signed_in_client("target owner")
    upload_text(target_client)
    admin_client.post(f"/texts/{original.pk}/restore/")
    unshare_text(target_client, target_client.user.texts.get(), "delete")
    assert teacher_client.user.texts.get().private_to == teacher_client.user
    assert not original.duplicate_uploads.exists()
