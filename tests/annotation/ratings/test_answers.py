"""Tests for concurrent answers to one assignment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from annotation.forms.rating import AnswerForm
from annotation.models import Rating
from annotation.ratings.answers import StaleAnswerError
from tests.support.factories import add_text
from tests.support.rating import get_next_assignment


@pytest.mark.skipif(
    connection.vendor == "sqlite", reason="An in-memory SQLite database does not wait for locks."
)
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("choices", "expected_saved_count"), [(["A1", "B1", "C1"], 1), (["A1", "A1", "A1"], 3)]
)
def test_concurrent_answers_store_one_rating(teacher_client, choices, expected_saved_count):
    add_text()
    assignment = get_next_assignment(teacher_client)
    barrier = Barrier(len(choices))

    def save_choice(choice):
        form = AnswerForm({"answer": choice})
        assert form.is_valid()
        barrier.wait()
        try:
            form.save(teacher_client.user, assignment.pk)
        except StaleAnswerError:
            return None
        finally:
            connection.close()
        return choice

    with ThreadPoolExecutor(len(choices)) as pool:
        saved_choices = list(filter(None, pool.map(save_choice, choices)))
    assert saved_choices == [Rating.objects.get().level.name] * expected_saved_count
