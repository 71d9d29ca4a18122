"""Tests for the study page, which replicates the readability papers, and its downloads."""

import csv
import io
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from annotation.models import Text
from annotation.partitions import ENGLISH_PARTITION
from annotation.scales import CEFR, ESL, RU_GRADE, SCALES
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.engine.languages.english.features.catalogue import CATALOGUE
from scoring.engine.ml import cross_validation
from scoring.engine.study import experiment, figures
from scoring.models import Analysis, Job
from scoring.training.retrain import train_candidate
from scoring.training.study import runner
from scoring.worker.maintenance import requeue_outdated_results
from scoring.worker.runner import run_job
from tests.support.factories import CEFR_PARTITION, add_graded_texts, add_scored_text, rate_text
from tests.support.russian_factories import add_russian_texts


@pytest.fixture(autouse=True)
def reduced_fold_count(monkeypatch):
    monkeypatch.setattr(experiment, "FOLD_COUNT", 3)


@pytest.fixture
def stub_plots(monkeypatch):
    for function_name in (
        "plot_level_distribution",
        "plot_predictions_by_level",
        "plot_feature_ranking",
        "plot_scatter_matrix",
    ):
        monkeypatch.setattr(figures, function_name, lambda *args: b"figure")


def run_study(admin_client):
    admin_client.post("/study/run/")
    run_job(Job.objects.latest("pk").pk)
    return admin_client.get("/study/").text


def download_csv(admin_client, page, name):
    """Follow the link to `name`.csv in the HTML `page`, and return the rows as dicts."""
    response = admin_client.get(re.search(rf'href="(\S+/{name}\.csv\S*)"', page)[1])
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_study_page_shows_missing_rating_count(admin_client):
    add_graded_texts(3)
    assert "rate 17 more" in admin_client.get("/study/").text
    assert "Rate 17 more" in run_study(admin_client)


def test_study_page_serves_each_figure_as_titled_download(
    admin_client, django_assert_max_num_queries, monkeypatch
):
    titles = set()
    render_png = figures._render_png

    def record_title_and_render(figure):
        titles.add(figure.get_suptitle())
        return render_png(figure)

    monkeypatch.setattr(figures, "_render_png", record_title_and_render)
    add_graded_texts()
    run_study(admin_client)
    with django_assert_max_num_queries(12):
        page = admin_client.get("/study/").text
    assert "An error of 1 is one level" in page
    image_urls = re.findall(r'src="(/study/\S+)" alt="[^"]', page)
    assert len(image_urls) == len(titles - {""}) == 3 + 9
    assert re.findall(r'href="(\S+)" download=', page) == image_urls
    assert all(admin_client.get(url).content.startswith(b"\x89PNG") for url in image_urls)


@pytest.mark.usefixtures("stub_plots")
def test_study_tables_download_with_esl_scale_values(admin_client):
    for index, text in enumerate(add_graded_texts(20)):
        rate_text(text, "head", 30 if index < 5 else 70, ESL)
    add_scored_text()
    Text.objects.update(title="=1+1")
    page = run_study(admin_client)
    assert "An error of 20 is one level" in page

    baseline_row, *other_rows = download_csv(admin_client, page, "models")
    # The baseline predicts about 60: an error of 30 on a quarter of the texts and 10 on the rest.
    assert (float(baseline_row["mae"]), len(other_rows)) == (pytest.approx(15, abs=2), 8)
    text_counts = [row["texts"] for row in download_csv(admin_client, page, "levels")]
    assert text_counts == ["0", "0", "5", "0", "15", "0"]
    assert download_csv(admin_client, page, "ranking")[0]["name"] in page
    first_row, *remaining_rows = download_csv(admin_client, page, "features")
    assert (first_row["title"], float(first_row["value"]), len(remaining_rows)) == ("'=1+1", 30, 19)
    assert all(first_row[key] for key in CATALOGUE)


@pytest.mark.usefixtures("stub_plots")
def test_study_replaces_previous_study_only_on_success(admin_client):
    add_graded_texts(20)
    run_study(admin_client)
    previous_job_id = Job.objects.get(kind="study").pk
    assert admin_client.get(f"/study/{previous_job_id}/all.png").status_code == 200
    assert admin_client.get(f"/study/{previous_job_id}/scale.csv").status_code == 404
    run_study(admin_client)
    assert admin_client.get(f"/study/{previous_job_id}/all.png").status_code == 404

    Text.objects.update(group="one article")
    page = run_study(admin_client)
    assert "only 1 groups" in page
    assert "How close each model came" in page


@pytest.mark.usefixtures("stub_plots")
def test_study_page_reports_excluded_pretrained_model(admin_client, monkeypatch):
    text, *_ = add_graded_texts(20)
    assert "without the starter" not in run_study(admin_client)
    pretrained_model = replace(
        runner.get_pretrained_model(ENGLISH_PARTITION),
        held_out_predictions={text.checksum[:12]: 3},
    )
    monkeypatch.setattr(runner, "get_pretrained_model", lambda partition: pretrained_model)
    assert "without the starter" in run_study(admin_client)


@pytest.mark.usefixtures("stub_plots")
def test_studies_are_stored_per_partition_and_include_russian_paper_replication(admin_client):
    add_graded_texts(20)
    assert "Russian" not in run_study(admin_client)
    add_russian_texts(RU_GRADE)
    assert "How close each model came" not in admin_client.get("/study/?shelf=ru-grade").text
    page = run_study(admin_client)
    assert "Trained on first, tested on second" in page
    assert "Adapted Flesch alone" in page
    for name, column in [
        ("correlations", "feature"),
        ("clusters", "cluster"),
        ("trial-1", "mse"),
        ("trial-2", "mse"),
    ]:
        assert download_csv(admin_client, page, name)[0][column]
    features = admin_client.get("/study/features.csv?shelf=ru-grade").text
    assert "ru_fog" in features
    assert len(features.splitlines()) == 1 + 21
    assert "FOG alone" in admin_client.get("/study/?shelf=en-cefr").text


@pytest.mark.usefixtures("stub_plots")
def test_previous_study_is_kept_if_result_cannot_be_saved(admin_client, monkeypatch):
    add_graded_texts(20)
    run_study(admin_client)
    monkeypatch.setattr(runner, "as_job_result", lambda *args: object())
    page = run_study(admin_client)
    assert "Running the study failed" in page
    assert "How close each model came" in page


@pytest.mark.usefixtures("stub_plots")
def test_study_and_retraining_report_same_error(admin_client, monkeypatch):
    monkeypatch.setattr(experiment, "FOLD_COUNT", cross_validation.FOLD_COUNT)
    texts = add_graded_texts(20)
    for text in texts:
        rate_text(text, "head", 3, CEFR)
    Analysis.objects.filter(text=texts[0]).update(feature_version="0")
    *_, production_row = download_csv(admin_client, run_study(admin_client), "models")
    expected_mae = train_candidate(CEFR_PARTITION).comparison["candidate"]["mae"]
    assert float(production_row["mae"]) == pytest.approx(expected_mae, abs=1e-3)


def test_feature_download_is_refused_until_outdated_analyses_are_updated(admin_client):
    text, _ = add_graded_texts(2)
    Analysis.objects.filter(text=text).update(feature_version="0")
    page = admin_client.get("/study/features.csv", follow=True).text
    assert "Rated texts that are waiting to be levelled: 1." in page
    requeue_outdated_results()
    analyse_unfinished_texts()
    assert len(admin_client.get("/study/features.csv").text.splitlines()) == 1 + 2


def test_worker_does_not_import_russian_modules_at_startup():
    script = "import sys, config.wsgi, scoring.worker.runner; print(*sys.modules)"
    module_names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pymorphy3", "scoring.engine.languages.russian.study"} & set(module_names)


def test_study_page_polls_while_job_is_unfinished(admin_client):
    assert "hx-get" not in admin_client.get("/study/").text
    assert 'hx-get="/study/?shelf=en-cefr"' in admin_client.post("/study/run/", follow=True).text


def test_figure_colours_match_stylesheet():
    stylesheet = Path(finders.find("css/base.css")).read_text()
    rules = re.findall(r"\.level-(\d+) { --fill-color: (#\w+); --edge-color: (#\w+); }", stylesheet)
    assert {int(number): (fill, edge) for number, fill, edge in rules} == runner.LEVEL_COLOURS
    level_numbers = {level.number for scale in SCALES.values() for level in scale.levels}
    assert level_numbers <= set(runner.LEVEL_COLOURS)


def test_web_server_does_not_import_sklearn_or_matplotlib():
    script = "import sys, config.wsgi, config.urls; print(*sys.modules)"
    module_names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "scoring.views.study" in module_names
    assert not {"sklearn", "matplotlib"} & set(module_names)
