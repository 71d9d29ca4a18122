"""Simulates users who rate, edit, hide, export and import texts from fresh and stale pages.

`Simulation` acts only through HTTP, and records what each page displayed and which writes the site
acknowledged. Its `check_*` methods compare the database and the pages with that record.
"""

import random
from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve
from lxml import html

from annotation.models import Rating, Text
from annotation.scales import ESL
from tests.support.factories import add_text

INITIAL_TEXT_COUNT = 5
WORDS_PER_TEXT = 30
LEVEL_NAMES = [level.name for level in ESL.levels]
EDITED_FIELD_NAMES = ("title", "author", "text")
# Every page that lists or downloads texts, apart from a keyword search.
LIST_PATHS = ("/", "/library/texts.csv", "/rate/", "/rate/mine/", "/texts/deleted/")
ADMIN_LIST_PATHS = ("/moderation/", "/ratings/export/")


class OpenForm(NamedTuple):
    """A form in a browser tab of `client`. `fields` holds the values that it was rendered with."""

    client: Client
    action: str
    fields: dict[str, str]
    displayed_body: str


class Simulation:
    """Random actions by `clients`, of which the last is an admin's. `seed` determines them."""

    def __init__(self, clients, seed):
        self.clients = clients
        self.random = random.Random(seed)
        self.answer_forms = []
        self.edit_forms = []
        self.exports = []
        self.outcome_counts = Counter()
        # By (rater name, displayed body): each acknowledged answer in order; None for a skip.
        self.answers = defaultdict(list)
        # By text id: the acknowledged value of each of `EDITED_FIELD_NAMES`.
        self.expected_fields = {}
        for index in range(INITIAL_TEXT_COUNT):
            owner = clients[index % len(clients)].user
            add_text(self._generate_body(), added_by=owner, title=self._generate_word())
        self._record_new_texts()

    def perform_random_action(self):
        weights_by_action = {
            self.open_rating_page: 3,
            self.open_correction_page: 2,
            self.submit_answer: 6,
            self.open_edit_page: 3,
            self.submit_edit: 4,
            self.delete_text: 1,
            self.restore_text: 2,
            self.toggle_privacy: 2,
            self.export_ratings: 1,
            self.import_ratings: 1,
        }
        (action,) = self.random.choices(list(weights_by_action), weights_by_action.values())
        action()

    def open_rating_page(self):
        self._open_answer_forms(self.random.choice(self.clients), "/rate/")

    def open_correction_page(self):
        client = self.random.choice(self.clients)
        if assignments := list(client.user.rater.assignments.order_by("pk")):
            self._open_answer_forms(client, f"/rate/{self.random.choice(assignments).pk}/")

    def submit_answer(self):
        if not self.answer_forms:
            return
        form = self._choose_recent(self.answer_forms)
        answer = self.random.choice([*LEVEL_NAMES, "skip", "broken"])
        response = form.client.post(
            form.action, form.fields | {"answer": answer}, headers={"X-Return-Assignments": "1"}
        )
        assert response.status_code in (200, 404, 409)
        self.outcome_counts["answer", response.status_code] += 1
        if response.status_code != 200:
            return
        answers = self.answers[form.client.user.username, form.displayed_body]
        level_name = answer if answer in LEVEL_NAMES else None
        if "answer_fingerprint" not in form.fields and answers:
            assert answers[-1] in (level_name, None), "A page for a new text replaced a rating."
        answers.append(level_name)

    def open_edit_page(self):
        text, client = self._choose_text_and_manager()
        response = client.get(path := f"/texts/{text.pk}/edit/")
        if response.status_code == 200:
            (form,) = html.fromstring(response.text).xpath("//main//form")
            fields = {name: value.strip() for name, value in form.form_values()}
            self.edit_forms.append(OpenForm(client, path, fields, fields["text"]))

    def submit_edit(self):
        if not self.edit_forms:
            return
        form = self._choose_recent(self.edit_forms)
        field_name = self.random.choice(EDITED_FIELD_NAMES)
        value = self._generate_body() if field_name == "text" else self._generate_word()
        response = form.client.post(form.action, form.fields | {field_name: value})
        self.outcome_counts["edit", response.status_code == 302] += 1
        if response.status_code != 302:
            assert value in response.text, "A refused edit lost the user's input."
            return
        fields = self.expected_fields[resolve(form.action).kwargs["text_id"]]
        assert form.fields.get(field_name, "") == fields[field_name], "An edit was overwritten."
        # Changing a rated text's body saves a new text.
        saved_text_id = resolve(urlsplit(response.url).path).kwargs["text_id"]
        self.expected_fields[saved_text_id] = fields | {field_name: value}

    def delete_text(self):
        text, client = self._choose_text_and_manager()
        client.post(f"/texts/{text.pk}/delete/")

    def restore_text(self):
        text, client = self._choose_text_and_manager()
        client.post(f"/texts/{text.pk}/restore/")

    def toggle_privacy(self):
        text, client = self._choose_text_and_manager()
        client.post(f"/texts/{text.pk}/privacy/", {"private": "" if text.private_to else "yes"})

    def export_ratings(self):
        file_format = self.random.choice(["csv", "jsonl"])
        query = {"format": file_format} | self.random.choice([{}, {"anonymous": "on"}])
        response = self.clients[-1].get("/ratings/export/", query)
        assert response.status_code == 200
        self.exports.append((f"ratings.{file_format}", response.content))

    def import_ratings(self):
        if self.exports:
            upload = SimpleUploadedFile(*self.random.choice(self.exports))
            response = self.clients[-1].post("/ratings/import/", {"file": upload})
            self.outcome_counts["import", response.status_code] += 1
            self._record_new_texts()

    def check_ratings(self):
        """Assert that each rating is on a body that its rater saw, and that none is lost."""
        current_levels = defaultdict(list)
        for rating in Rating.objects.select_related("rater", "text"):
            key = rating.rater.name, rating.text.body
            assert rating.level.name in self.answers.get(key, ()), key
            if rating.is_current:
                current_levels[key].append(rating.level.name)
        for key, answers in self.answers.items():
            assert answers[-1] is None or answers[-1] in current_levels[key], key

    def check_edits(self):
        """Assert that every text has the last acknowledged value of each field."""
        assert _read_edited_fields() == self.expected_fields

    def check_privacy(self):
        """Assert that a random user's pages show nothing of other users' private texts."""
        client = self.random.choice(self.clients)
        other_texts = list(Text.objects.exclude(private_to=None).exclude(private_to=client.user))
        if not other_texts:
            return
        text = self.random.choice(other_texts)
        for suffix in ("", "edit/", "handout/"):
            assert client.get(f"/texts/{text.pk}/{suffix}").status_code == 404
        first_word, second_word, *_ = text.body.split()
        paths = (*LIST_PATHS, f"/?q={first_word}")
        path = self.random.choice(paths + ADMIN_LIST_PATHS if client.user.is_admin else paths)
        content = client.get(path, follow=True).text
        assert f"/texts/{text.pk}/" not in content, path
        # Importing an export from the time when the text was shared adds a shared copy.
        if not Text.objects.filter(body=text.body, private_to=None).exists():
            assert second_word not in content, path
        self.outcome_counts["privacy check"] += 1

    def _open_answer_forms(self, client, path):
        page = html.fromstring(client.get(path, follow=True).text)
        for form in page.find_class("assignment-form"):
            body = form.find("article").text_content().strip()
            self.answer_forms.append(OpenForm(client, form.action, dict(form.form_values()), body))

    def _choose_recent(self, forms):
        """Return one of the last few `forms`. It stays open, and so can be submitted again."""
        return self.random.choice(forms[-4:])

    def _choose_text_and_manager(self):
        """Return a random text, with the client of its owner or of the admin."""
        text = self.random.choice(list(Text.objects.order_by("pk")))
        owner_client = next(client for client in self.clients if client.user == text.added_by)
        return text, self.random.choice([owner_client, owner_client, self.clients[-1]])

    def _record_new_texts(self):
        self.expected_fields = _read_edited_fields() | self.expected_fields

    def _generate_word(self):
        return "".join(self.random.choices("bcdfgklmnprtvz", k=10))

    def _generate_body(self):
        return " ".join(self._generate_word() for _ in range(WORDS_PER_TEXT)) + "."


def _read_edited_fields():
    return {
        text.pk: {"title": text.title, "author": text.author, "text": text.body}
        for text in Text.objects.all()
    }
