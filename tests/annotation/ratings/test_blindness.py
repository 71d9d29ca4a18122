"""Tests that lists hide the levels of assigned texts, and that downloads record exposures."""

import pytest

from annotation.models import LevelExposure, Rating, Text
from annotation.ratings import storage
from annotation.ratings.blindness import find_hidden_text_ids
from scoring.models import ModelVersion
from scoring.search import similar
from tests.support.api_client import ApiClient
from tests.support.factories import (
    EASY_TEXT,
    HARD_TEXT,
    add_scored_text,
    add_text,
    add_texts,
    assign_text,
    make_numbered_text,
    rate_text,
    search_titles,
)
from tests.support.uploads import submit_texts

HIDDEN_BADGE = "Yours to rate"


@pytest.fixture
def assigned_text(teacher_client):
    """Return an Advanced text with a pending assignment to `teacher_client.user`."""
    text = add_scored_text(title="Assigned", tags="pets")
    rate_text(text, "colleague", 6)
    assign_text(text, teacher_client.user)
    return text


def get_exposed_text_ids(client):
    exposures = LevelExposure.objects.filter(rater=client.user.rater)
    return set(exposures.values_list("text", flat=True))


def test_library_hides_level_only_from_assigned_rater(assigned_text, teacher_client, admin_client):
    page = teacher_client.get("/").text
    assert HIDDEN_BADGE in page
    assert "badge level-" not in page
    assert "badge level-6" in admin_client.get("/").text
    assert not LevelExposure.objects.exists()


@pytest.mark.parametrize("query", [{}, {"q": "cat"}, {"topic": "my cat"}, {"tag": "pets"}])
def test_level_filter_and_counts_omit_hidden_level(assigned_text, teacher_client, query):
    other_text = add_scored_text(make_numbered_text(1), title="Other", tags="pets")
    rate_text(other_text, "colleague", 6)
    context = teacher_client.get("/", query).context
    assert context["search"].total_count == len(context["results"]) == 2
    assert [count for _, count in context["level_counts"]] == [0, 0, 0, 0, 0, 1]
    assert search_titles(teacher_client, level="Advanced", **query) == ["Other"]


def test_level_filter_omits_hidden_text_that_is_newest(teacher_client):
    texts = add_texts(2, publisher_difficulty=6)
    assign_text(texts[1], teacher_client.user)
    results = teacher_client.get("/", {"level": "Advanced"}).context["results"]
    assert [result.text for result in results] == texts[:1]


def test_search_csv_and_api_omit_hidden_level(assigned_text, teacher_client):
    assert "Assigned,,hidden until you rate it," in teacher_client.get("/library/texts.csv").text
    response = ApiClient(teacher_client.user).get("texts").json()
    expected = {"level": None, "value": None, "level_given_by": None, "level_hidden": True}
    assert response["results"][0].items() >= expected.items()
    assert not any(response["counts"].values())
    assert not LevelExposure.objects.exists()


def test_similar_texts_omit_hidden_level(assigned_text, teacher_client, admin_client, monkeypatch):
    monkeypatch.setattr(similar, "MIN_SIMILARITY", -1)
    easier_text = add_scored_text(make_numbered_text(1), title="Neighbour")
    for text, expected_title in [(easier_text, "Assigned"), (assigned_text, "Neighbour")]:
        assert expected_title in admin_client.get(f"/texts/{text.pk}/similar/").text
        assert expected_title not in teacher_client.get(f"/texts/{text.pk}/similar/").text
    assert not get_exposed_text_ids(teacher_client)


def test_upload_results_omit_hidden_level(assigned_text, teacher_client):
    files = {"first.txt": EASY_TEXT.encode(), "second.txt": HARD_TEXT.encode()}
    page = submit_texts(teacher_client, files).text
    assert page.count(HIDDEN_BADGE) == 1
    assert "badge level-" not in page
    assert not LevelExposure.objects.exists()


def test_report_requires_confirmation_to_reveal_hidden_level(assigned_text, teacher_client):
    url = assigned_text.get_absolute_url()
    page = teacher_client.get(url, {"class": "Beginner"}).text
    assert f'action="{url}reveal/?class=Beginner"' in page
    assert "Advanced" not in page
    assert teacher_client.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert not LevelExposure.objects.exists()

    response = teacher_client.post(f"{url}reveal/?class=Beginner", follow=True)
    assert response.redirect_chain == [(f"{url}?class=Beginner", 302)]
    assert "Rated by teachers" in response.text
    assert get_exposed_text_ids(teacher_client) == {assigned_text.pk}
    assert search_titles(teacher_client, level="Advanced") == ["Assigned"]


def test_library_shows_level_and_records_exposure_after_answer(assigned_text, teacher_client):
    teacher_client.get("/")
    rate_text(assigned_text, teacher_client.user.rater.name, 6)
    assert Rating.objects.get(rater=teacher_client.user.rater).is_blind
    assert "badge level-6" in teacher_client.get("/").text
    assert get_exposed_text_ids(teacher_client) == {assigned_text.pk}


def test_level_of_closed_text_is_not_hidden(teacher_client):
    open_text, closed_text = add_texts(2)
    for text in (open_text, closed_text):
        assign_text(text, teacher_client.user)
    Text.objects.filter(pk=closed_text.pk).update(open_for_rating=False)
    assert find_hidden_text_ids(teacher_client.user.rater_id) == {open_text.pk}


@pytest.mark.parametrize(
    "url", ["/ratings/export/", "/study/features.csv", "/models/{version_id}/texts.csv"]
)
def test_admin_download_records_exposure_of_each_listed_text(admin_client, monkeypatch, url):
    monkeypatch.setattr(storage, "EXPOSURE_BATCH_SIZE", 1)
    rated_texts = [add_scored_text(make_numbered_text(number)) for number in range(2)]
    for text in rated_texts:
        rate_text(text, "colleague", 2)
    add_text(HARD_TEXT)
    version = ModelVersion.objects.create(
        scale="cefr",
        text_count=2,
        comparison={},
        parameters={},
        held_out={},
        training_data=[(text.pk, 2, 1) for text in rated_texts],
    )
    admin_client.get(url.format(version_id=version.pk))
    assert get_exposed_text_ids(admin_client) == {text.pk for text in rated_texts}


def test_moderating_text_records_exposure(admin_client):
    text = add_text()
    admin_client.post(f"/moderation/texts/{text.pk}/", {"level": "Advanced"})
    assert get_exposed_text_ids(admin_client) == {text.pk}
