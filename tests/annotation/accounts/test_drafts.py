"""Tests that an edit submitted after the session has ended survives the sign-in."""

from annotation.accounts.drafts import build_form_token
from annotation.library.visibility import delete_text
from tests.support.factories import add_text


def test_edit_is_restored_with_its_base_revision(teacher_client):
    user = teacher_client.user
    text = add_text(added_by=user)
    path = f"/texts/{text.pk}/edit/"
    page = teacher_client.get(path)
    assert 'name="form_token"' in page.text
    fields = page.context["form"].initial | {"text": "My edit"}
    teacher_client.logout()
    teacher_client.post(path, fields | {"form_token": build_form_token(user.pk)})
    teacher_client.force_login(user)
    teacher_client.post(path, {"text": "A later edit"})

    restored_fields = teacher_client.get(path).context["form"].initial
    assert restored_fields["text"] == "My edit"
    assert teacher_client.post(path, restored_fields).status_code == 409


def test_drafts_of_two_forms_are_restored_even_if_text_was_deleted(teacher_client):
    user = teacher_client.user
    text = add_text(added_by=user)
    bodies_by_path = {"/texts/new/": "My pasted text", f"/texts/{text.pk}/edit/": "My edit"}
    teacher_client.logout()
    for path, body in bodies_by_path.items():
        teacher_client.post(path, {"text": body, "form_token": build_form_token(user.pk)})
    delete_text(text)
    teacher_client.force_login(user)

    for path, body in bodies_by_path.items():
        assert f"{body}</textarea>" in teacher_client.get(path).text
