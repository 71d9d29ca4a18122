"""Answers rating assignments through the Django test client."""

from lxml import html


def get_next_assignment(client):
    return client.get("/rate/").context["assignments"][0]


def submit_answer(client, assignment, answer, **fields):
    """Post the first answer to `assignment`, whose text has never been edited."""
    return client.post(f"/rate/{assignment.pk}/answer/", {"answer": answer, **fields})


def open_answer_form(client, path):
    """Load `path`, and return a function that submits its first answer form as a browser would.

    The form is not reloaded, so it becomes stale when the text or the stored answer changes.
    """
    form = html.fromstring(client.get(path, follow=True).text).find_class("assignment-form")[0]

    def submit(answer, *, follow=False, **fields):
        data = {**dict(form.form_values()), "answer": answer, **fields}
        return client.post(form.action, data, follow=follow)

    return submit
