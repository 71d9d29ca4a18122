"""Tests for the jobs page and its retry actions."""

import pytest
from django.db.models.functions import Now

from annotation.ingestion.records import Record
from annotation.library.visibility import delete_text
from scoring.library.add_texts import add_records
from scoring.models import Analysis, Job, UploadItem, Worker
from tests.support.factories import HARD_TEXT, add_text, add_texts
from tests.support.uploads import post_upload


def mark_all_analyses_failed(error="ValueError: cannot parse"):
    Analysis.objects.update(status="failed", attempt_count=3, error=error)


def test_jobs_page_lists_workers_and_claimed_work(admin_client):
    first_text, *_ = add_texts(3)
    for name in ("annex:7:aa", "office:8:bb"):
        Worker.objects.create(name=name, seen_at=Now())
    Analysis.objects.filter(text=first_text).update(status="running", claimed_by="annex:7:aa")
    options = {"shelf": "en-cefr", "scale": "esl"}
    Job.objects.create(kind="train", options=options, status="running", claimed_by="office:8:bb")
    page = admin_client.get("/jobs/").text
    assert page.index("annex:7") < page.index("Levelling 1 text") < page.index("office:8")
    assert "<span>Training</span>" in page
    assert "<dt>Waiting</dt><dd>2</dd>" in page


def test_jobs_page_counts_unread_files_without_naming_them(admin_client, teacher_client):
    post_upload(teacher_client, {"exam.txt": b"One.", "key.txt": b"Two."})
    Worker.objects.create(name="annex:7:aa", seen_at=Now())
    UploadItem.objects.filter(name="exam.txt").update(status="running", claimed_by="annex:7:aa")
    page = admin_client.get("/jobs/").text
    assert "Reading 1 file<" in page
    assert "<dt>Files to read</dt><dd>2</dd>" in page
    assert "exam.txt" not in page


def test_jobs_page_warns_when_no_worker_is_running(admin_client):
    add_text()
    assert "No worker is running" in admin_client.get("/jobs/").text


def test_failed_text_is_listed_with_error_and_can_be_retried(admin_client):
    text = add_text(title="Tides <b>")
    mark_all_analyses_failed()
    page = admin_client.get("/jobs/").text
    assert "Tides &lt;b&gt;" in page
    assert "ValueError: cannot parse" in page
    admin_client.post(f"/jobs/texts/{text.pk}/retry/")
    assert list(Analysis.objects.values_list("status", "attempt_count")) == [("pending", 0)]


def test_private_and_deleted_failures_are_counted_and_retried_but_not_listed(
    admin_client, teacher_client
):
    record = Record(HARD_TEXT, title="Private diary")
    (private_text_id,) = add_records(
        [record], added_by=teacher_client.user, is_private=True
    ).text_ids
    deleted_text = add_text(title="Withdrawn")
    delete_text(deleted_text)
    mark_all_analyses_failed("KeyError: 'a quoted word'")

    page = admin_client.get("/jobs/").text
    assert "Not listed: 2." in page
    for hidden_string in (
        "Private diary",
        "Withdrawn",
        "quoted word",
        f"/{private_text_id}/",
        f"/{deleted_text.pk}/",
    ):
        assert hidden_string not in page
    assert admin_client.post(f"/jobs/texts/{private_text_id}/retry/").status_code == 404
    admin_client.post("/jobs/texts/retry/")
    assert Analysis.objects.filter(status="pending").count() == 2


def test_retry_job_twice_enqueues_one_job(admin_client):
    # "shelf" is the stored option name for the partition key.
    job = Job.objects.create(
        kind="train", options={"shelf": "en-cefr", "scale": "esl"}, status="failed", error="Oh."
    )
    assert "Retry Training" in admin_client.get("/jobs/").text
    for _ in range(2):
        admin_client.post(f"/jobs/{job.pk}/retry/")
    assert Job.objects.get(status="pending").options == job.options
    assert "Retry Training" not in admin_client.get("/jobs/").text


@pytest.mark.parametrize("text_count", [1, 40])
def test_jobs_page_query_count_is_constant(admin_client, django_assert_max_num_queries, text_count):
    add_texts(text_count)
    mark_all_analyses_failed()
    with django_assert_max_num_queries(10):
        admin_client.get("/jobs/")


def test_jobs_page_polls_while_idle(admin_client):
    assert 'hx-get="/jobs/" hx-trigger="every 5s"' in admin_client.get("/jobs/").text


@pytest.mark.parametrize(
    ("kind", "options", "expected_name"),
    [
        ("study", {"shelf": "ru-cefr", "scale": "cefr"}, "Russian by CEFR"),
        ("rescore", {}, "All shelves"),
        ("collection", {}, "English"),
    ],
)
def test_jobs_page_names_partition_of_job(admin_client, kind, options, expected_name):
    Job.objects.create(kind=kind, options=options)
    assert f"{expected_name}. Asked for" in admin_client.get("/jobs/").text
