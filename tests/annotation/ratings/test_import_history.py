"""Tests for undoing imports."""

from importlib import import_module
from itertools import permutations

import pytest
from django.apps import apps

from annotation.models import Assignment, Rating, RatingImport, Severity, Text, User
from annotation.ratings.consensus import set_moderated_difficulty
from annotation.ratings.import_history import undo_import
from tests.support.factories import add_text, assign_text, import_content, rate_text
from tests.support.rating import open_answer_form

pytestmark = pytest.mark.django_db


def import_rows(*rows, header="text,value,rater"):
    return import_content("\n".join([header, *rows]).encode())[0]


def undo(rating_import):
    undo_import(rating_import, None, should_delete_texts=False)


def get_current_values():
    return dict(Rating.objects.current().values_list("rater__name", "value"))


def test_undo_restores_replaced_ratings_and_keeps_later_corrections():
    text = add_text("Hello.")
    rate_text(text, "replaced", 1)
    rating_import = import_rows("Hello.,5,replaced", "Hello.,5,corrected", "Hello.,5,new")
    rate_text(text, "corrected", 3)
    for _ in range(2):
        undo(rating_import)
        assert get_current_values() == {"replaced": 1, "corrected": 3}
    text.refresh_from_db()
    assert (text.rating_count, text.teacher_difficulty) == (2, pytest.approx(2))
    assert Rating.objects.count() == 2
    statuses = dict(Assignment.objects.values_list("rater__name", "status"))
    assert statuses == {"replaced": "rated", "corrected": "rated"}


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_imports_can_be_undone_in_any_order(order):
    rate_text(add_text("Hello."), "one", 6)
    imports = {index: import_rows(f"Hello.,{index + 1},one") for index in range(3)}
    for index in order:
        undo(imports.pop(index))
        assert get_current_values() == {"one": max(imports, default=5) + 1}
    assert Assignment.objects.get().status == "rated"


def test_undo_removes_superseded_blind_ratings_and_refits_severities():
    rate_text(add_text("Hello."), "one", 1)
    rows = ("Hello.,6,two,yes", "Hello.,5,two,no")
    rating_import = import_rows(*rows, header="text,value,rater,blind")
    assert Severity.objects.exclude(value=0).exists()
    undo(rating_import)
    assert Rating.objects.count() == 1
    assert not Severity.objects.exclude(value=0).exists()


def test_undo_clears_only_unchanged_moderated_levels():
    rating_import = import_rows("One.,cefr,4", "Two.,cefr,4", header="text,scale,moderated_value")
    set_moderated_difficulty(Text.objects.get(body="Two."), 2)
    undo(rating_import)
    assert dict(Text.objects.values_list("body", "teacher_difficulty")) == {"One.": None, "Two.": 2}


@pytest.mark.parametrize("is_page_stale", [False, True])
def test_undo_keeps_imported_rating_that_its_rater_confirmed(teacher_client, is_page_stale):
    rater_name = teacher_client.user.rater.name
    path = f"/rate/{assign_text(add_text('Hello.'), teacher_client.user).pk}/"
    submit_stale = open_answer_form(teacher_client, path)
    rating_import = import_rows(f"Hello.,3,{rater_name}", "Hello.,3,guest")
    submit = submit_stale if is_page_stale else open_answer_form(teacher_client, path)
    submit("B1")
    undo(rating_import)
    assert get_current_values() == {rater_name: 3}
    assert Assignment.objects.get().status == "rated"


@pytest.mark.parametrize("is_command_import", [False, True])
def test_undo_keeps_text_that_teacher_has_since_uploaded(is_command_import):
    admin, teacher = (User.objects.create_user(name, None) for name in ("head", "teacher"))
    rating_import = import_rows("One.,2,guest", "Two.,2,guest")
    Text.objects.update(added_by=None if is_command_import else admin)
    uploaded_text = add_text("One.", added_by=teacher)
    assert undo_import(rating_import, admin, should_delete_texts=True) == 1
    assert Text.objects.shared().get() == uploaded_text


def test_import_that_changes_nothing_is_not_listed():
    for _ in range(2):
        import_rows("Hello.,2,one")
    assert RatingImport.objects.count() == 1


def migrate_and_undo_imports():
    RatingImport.objects.all().delete()
    import_module("annotation.migrations.0013_list_earlier_imports").create_imports(apps, None)
    for rating_import in RatingImport.objects.all():
        undo(rating_import)


def test_migration_makes_earlier_imports_undoable():
    User.objects.create_user("teacher", None)
    rate_text(add_text("Hello."), "teacher", 1)
    Rating.objects.update(duration_seconds=30)
    import_rows("Hello.,2,teacher", "Hello.,3,guest", "Other.,2,teacher")
    import_rows("Hello.,4,guest")
    migrate_and_undo_imports()
    assert list(Rating.objects.values_list("value", "is_current")) == [(1, True)]


def test_migration_neither_deletes_nor_restores_rating_of_unknown_origin():
    User.objects.create_user("teacher", None)
    import_rows("Hello.,6,teacher,yes", "Hello.,5,teacher,no", header="text,value,rater,blind")
    migrate_and_undo_imports()
    assert sorted(Rating.objects.values_list("value", "is_current")) == [(5, True), (6, False)]
    assert Assignment.objects.get().status == "imported"
