"""Tests for sign-in, invitations, password resets and user administration."""

import pytest
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import default_token_generator
from django.core.management import call_command
from django.test import Client

from annotation.accounts.links import build_first_admin_path, build_password_reset_path
from annotation.models import Rater, Rating, School, User
from annotation.partitions import ENGLISH
from annotation.scales import CEFR, ESL
from annotation.views.accounts import AUTHENTICATION_BACKEND
from benchmarks.harness.http_session import PASSWORD
from tests.support.api_client import ApiClient
from tests.support.factories import add_texts, rate_text

pytestmark = pytest.mark.django_db


def make_first_admin_data(username, password=PASSWORD):
    return {"username": username, "password": password, "password_again": password}


def set_password_via_link(link):
    client = Client()
    form_path = client.get(link, follow=True).request["PATH_INFO"]
    client.post(form_path, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    return client


def is_signed_in(client):
    return client.get("/").status_code == 200


def test_first_admin_link_is_single_use(client):
    link = build_first_admin_path()
    client.post(link, make_first_admin_data("Head"))
    assert Client().post(link, make_first_admin_data("Latecomer")).status_code == 404
    assert [(user.username, user.is_admin) for user in User.objects.all()] == [("Head", True)]
    assert is_signed_in(client)
    assert build_first_admin_path() is None


def test_first_admin_chooses_scale_that_setup_command_preselects(client):
    link = build_first_admin_path()
    assert client.get(link).context["form"]["scale_key"].value() == ESL.key
    call_command("setup", "--scale", "CEFR")
    assert client.get(link).context["form"]["scale_key"].value() == CEFR.key

    data = make_first_admin_data("Head")
    assert "valid choice" in client.post(link, data | {"scale_key": "ru-grade"}).text
    client.post(link, data | {"scale_key": ESL.key})
    assert School.get_current().get_scale(ENGLISH) is ESL


def test_create_first_admin_rejects_invalid_token_and_weak_password(client):
    assert client.post("/welcome/guess/", make_first_admin_data("Head")).status_code == 404
    assert (
        "too common"
        in client.post(build_first_admin_path(), make_first_admin_data("Head", "password")).text
    )
    assert not User.objects.exists()


def test_invitation_link_is_single_use(admin_client):
    response = admin_client.post(
        "/people/", {"username": "New Teacher", "role": "teacher"}, follow=True
    )
    assert is_signed_in(set_password_via_link(response.context["password_reset_url"]))
    assert (
        "no longer works" in Client().get(response.context["password_reset_url"], follow=True).text
    )


def test_password_reset_invalidates_existing_sessions(admin_client, teacher_client):
    link = admin_client.get(f"/people/{teacher_client.user.pk}/").context["password_reset_url"]
    assert is_signed_in(set_password_via_link(link))
    assert not is_signed_in(teacher_client)


def test_usernames_are_case_insensitive(admin_client, teacher_client, client):
    assert "already" in admin_client.post("/people/", {"username": "TEACHER", "role": "admin"}).text
    client.post("/sign-in/", {"username": "TEACHER", "password": "correct horse"})
    assert is_signed_in(client)


def test_deactivation_blocks_access_and_preserves_ratings(admin_client, teacher_client, client):
    for text in add_texts(40):
        rate_text(text, "teacher", 3)
    old_link = admin_client.get(f"/people/{teacher_client.user.pk}/").context["password_reset_url"]

    admin_client.post(f"/people/{teacher_client.user.pk}/", {"role": "teacher"})

    client.post("/sign-in/", {"username": "teacher", "password": "correct horse"})
    assert not any(map(is_signed_in, [teacher_client, client, set_password_via_link(old_link)]))
    assert Rating.objects.current().count() == 40


def test_edit_user_rejects_self_demotion(admin_client):
    assert (
        admin_client.post(f"/people/{admin_client.user.pk}/", {"role": "teacher"}).status_code
        == 403
    )
    assert User.objects.get().is_admin


def test_change_password_requires_current_password(teacher_client):
    teacher_client.user.set_password("the old password")
    teacher_client.user.save()
    teacher_client.force_login(teacher_client.user, AUTHENTICATION_BACKEND)
    new_password_data = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    assert (
        teacher_client.post(
            "/password/", {"old_password": "a guess", **new_password_data}
        ).status_code
        == 200
    )
    teacher_client.post("/password/", {"old_password": "the old password", **new_password_data})
    assert User.objects.get(pk=teacher_client.user.pk).check_password(PASSWORD)


@pytest.mark.parametrize("is_deactivated_by_old_release", [False, True])
def test_reactivation_restores_only_password(
    admin_client, teacher_client, client, is_deactivated_by_old_release
):
    user = teacher_client.user
    old_link, api_client = build_password_reset_path(user), ApiClient(user)
    if is_deactivated_by_old_release:
        User.objects.filter(pk=user.pk).update(is_active=False)
    else:
        admin_client.post(f"/people/{user.pk}/", {"role": "teacher"})

    admin_client.post(f"/people/{user.pk}/", {"role": "teacher", "is_active": "on"})

    assert not is_signed_in(teacher_client)
    assert not is_signed_in(set_password_via_link(old_link))
    assert api_client.get("texts").status_code == 401
    client.post("/sign-in/", {"username": "teacher", "password": "correct horse"})
    assert is_signed_in(client)
    user.refresh_from_db()
    assert is_signed_in(set_password_via_link(build_password_reset_path(user)))


def test_role_change_preserves_credentials(admin_client, teacher_client):
    api_client = ApiClient(teacher_client.user)
    admin_client.post(f"/people/{teacher_client.user.pk}/", {"role": "admin", "is_active": "on"})
    assert is_signed_in(teacher_client)
    assert api_client.get("texts").status_code == 200


def test_sessions_and_links_of_release_0_3_stay_valid(teacher_client):
    user = teacher_client.user
    assert user.get_session_auth_hash() == AbstractBaseUser.get_session_auth_hash(user)
    assert default_token_generator.check_token(user, build_password_reset_path(user).split("/")[-2])


def test_password_reset_revokes_api_tokens(teacher_client):
    api_client = ApiClient(teacher_client.user)
    set_password_via_link(build_password_reset_path(teacher_client.user))
    assert api_client.get("texts").status_code == 401


def test_password_rehash_at_sign_in_preserves_api_tokens(teacher_client, client, monkeypatch):
    api_client = ApiClient(teacher_client.user)
    monkeypatch.setattr(
        "django.contrib.auth.hashers.MD5PasswordHasher.must_update", lambda *_: True
    )
    client.post("/sign-in/", {"username": "teacher", "password": "correct horse"})
    assert User.objects.get().password != teacher_client.user.password
    assert api_client.get("texts").status_code == 200


@pytest.mark.parametrize("new_name", ["Anna", "ANA"])
def test_rename_invitation_preserves_link(admin_client, new_name):
    user = User.objects.create_user("Ana", None)
    link = build_password_reset_path(user)
    admin_client.post(f"/people/{user.pk}/rename/", {"username": new_name})
    assert User.objects.get_by_natural_key(new_name).username == new_name
    assert {rater.name for rater in Rater.objects.all()} == {"admin", new_name}
    assert is_signed_in(set_password_via_link(link))


def test_rename_invitation_rejects_name_in_use(admin_client):
    user = User.objects.create_user("Ana", None)
    page = admin_client.post(f"/people/{user.pk}/rename/", {"username": "Admin"})
    assert "already an account" in page.text


@pytest.mark.parametrize("action", ["rename", "remove"])
def test_imported_ratings_keep_their_rater_when_invitation_changes(admin_client, action):
    rate_text(add_texts(1)[0], "Ana", 3)
    user = User.objects.create_user("Ana", None)
    admin_client.post(f"/people/{user.pk}/{action}/", {"username": "Anna"})
    assert Rating.objects.get(rater__account=None).rater.name == "Ana"


def test_remove_invitation_is_idempotent_and_invalidates_link(admin_client):
    user = User.objects.create_user("Ana", None)
    link = build_password_reset_path(user)
    for _ in range(2):
        assert "is removed" in admin_client.post(f"/people/{user.pk}/remove/", follow=True).text
    assert Rater.objects.get().name == "admin"
    assert not is_signed_in(set_password_via_link(link))


@pytest.mark.parametrize("action", ["rename", "remove"])
def test_accepted_invitation_cannot_be_changed(admin_client, teacher_client, action):
    path = f"/people/{teacher_client.user.pk}/{action}/"
    assert "already accepted" in admin_client.post(path, {"username": "Anna"}, follow=True).text
    assert User.objects.get(pk=teacher_client.user.pk).username == "teacher"
