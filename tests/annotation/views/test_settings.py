"""Tests for the school settings and per-text settings views."""

import lxml.html

from annotation.models import Text
from tests.support.factories import HARD_TEXT, add_text, add_texts, rate_text


def test_scale_change_updates_buttons_and_preserves_descriptions(admin_client):
    add_texts(1)
    admin_client.post(
        "/settings/", {"scale_key": "cefr", "target_ratings": 2, "esl-1": "Our year one"}
    )
    assert 'value="C2"' in admin_client.get("/rate/").text
    admin_client.post("/settings/", {"scale_key": "esl", "target_ratings": 2})
    assert "Our year one" in admin_client.get("/rate/").text


def test_anchor_text_is_displayed_but_not_assigned(admin_client, teacher_client):
    anchor_text = add_text(HARD_TEXT)
    admin_client.post(
        f"/settings/texts/{anchor_text.pk}/", {"anchor": "Advanced", "open_for_rating": "on"}
    )
    admin_client.post("/settings/collections/", {"collection": "", "open": "yes"})
    response = teacher_client.get("/rate/")
    assert "Performance indicators" in response.text
    assert response.context["assignments"] == []


def test_update_collection_status_withdraws_only_named_collection(admin_client):
    add_texts(2, collection="Exams")
    news_texts = add_texts(1, collection="News")
    admin_client.post("/settings/collections/", {"collection": "Exams", "open": "no"})
    assert list(Text.objects.filter(open_for_rating=True)) == news_texts


def test_text_settings_set_and_clear_moderated_level(admin_client):
    text = add_text()
    rate_text(text, "one", 2)
    for level_name, expected_difficulty in [("Advanced", 5), ("", 2)]:
        admin_client.post(f"/settings/texts/{text.pk}/", {"moderated": level_name})
        text.refresh_from_db()
        assert text.teacher_difficulty == expected_difficulty


def test_opening_collection_skips_text_over_rating_length_limit(admin_client):
    add_text(" ".join([HARD_TEXT] * 100))
    admin_client.post("/settings/collections/", {"collection": "", "open": "yes"})
    assert not Text.objects.get().open_for_rating


def open_text_settings(client, text):
    """Return a function that submits the rating settings as they are now, with some changed."""
    path = f"/settings/texts/{text.pk}/"
    page = lxml.html.fromstring(client.get(text.get_absolute_url()).text)
    (form,) = page.xpath("//form[@action=$path]", path=path)
    return lambda **changes: client.post(path, dict(form.form_values(), **changes), follow=True)


def test_text_page_warns_if_anchored_level_differs_from_effective_level(admin_client):
    text = add_text()
    rate_text(text, "one", 5)
    warning = "as the example of"
    assert f"{warning} Beginner" in open_text_settings(admin_client, text)(anchor="Beginner").text
    assert warning not in open_text_settings(admin_client, text)(anchor="Advanced").text


def test_replaced_or_removed_anchor_returns_to_rating(admin_client):
    first_text, second_text = add_texts(2)
    for text in (first_text, second_text):
        open_text_settings(admin_client, text)(anchor="Beginner")
    assert list(Text.objects.filter(open_for_rating=True)) == [first_text]
    open_text_settings(admin_client, second_text)(anchor="")
    assert Text.objects.filter(open_for_rating=True).count() == 2


def test_former_anchor_is_not_rated_blind_by_existing_user(admin_client, teacher_client):
    text = add_text()
    for level_name in ("Beginner", ""):
        open_text_settings(admin_client, text)(anchor=level_name)
    rate_text(text, teacher_client.user.username, 1)
    assert not text.ratings.get().is_blind


def test_stale_text_settings_keep_changes_to_other_fields(admin_client):
    text = add_text()
    submit_stale_page = open_text_settings(admin_client, text)
    open_text_settings(admin_client, text)(anchor="Beginner")
    submit_stale_page(moderated="Advanced")
    text.refresh_from_db()
    assert (text.anchored_guides.count(), text.open_for_rating) == (1, False)
    assert text.moderated_difficulty == 5
