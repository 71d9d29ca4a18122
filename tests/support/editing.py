"""Edits texts through the Django test client."""


def post_edit(client, original_text, **changes):
    fields = {"title": original_text.title, "text": original_text.body, **changes}
    return client.post(f"/texts/{original_text.pk}/edit/", fields, follow=True)
