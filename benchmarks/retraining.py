"""Times retraining and rescoring on a seeded library. `benchmarks.pages` runs it."""

from functools import partial

from benchmarks.harness.http_session import create_admin_session
from benchmarks.harness.installation import Installation
from benchmarks.timing import BenchmarkResult, measure_p95, pin_to_one_core, time_call

RATED_TEXT_COUNT = 1000
RETRAINING_BUDGET_SECONDS = 20
RESCORING_BUDGET_SECONDS = 60
PAGE_BUDGET_MS = 100

DELETE_EXTRA_RATINGS_SCRIPT = f"""
from annotation.models import Rating, Text
Rating.objects.filter(text__gt={RATED_TEXT_COUNT}).delete()
Text.objects.filter(pk__gt={RATED_TEXT_COUNT}).update(teacher_difficulty=None, rating_count=0)
"""
RESCORE_SCRIPT = f"""
from annotation.partitions import ENGLISH_PARTITION
from scoring.inference.registry import activate_model_version, get_model_versions
from scoring.inference.scores import find_analyses_with_outdated_scores, rescore_library
version = get_model_versions(ENGLISH_PARTITION).get(text_count={RATED_TEXT_COUNT})
activate_model_version(ENGLISH_PARTITION, version)
rescore_library()
assert not find_analyses_with_outdated_scores(ENGLISH_PARTITION).exists()
"""


def time_retraining(installation: Installation) -> dict[str, BenchmarkResult]:
    """Time retraining, rescoring and the model comparison page.

    The two commands run on one core, and their times include interpreter start-up.
    """
    installation.run("shell", "-c", DELETE_EXTRA_RATINGS_SCRIPT)
    with pin_to_one_core():
        retraining_seconds = time_call(partial(installation.run, "train"))
        rescoring_seconds = time_call(partial(installation.run, "shell", "-c", RESCORE_SCRIPT))
    session = create_admin_session(installation.serve(worker_count=0))
    comparison_url = f"{installation.url}/models/1/"
    return {
        f"retrain on {RATED_TEXT_COUNT:,} texts, and compare": BenchmarkResult(
            retraining_seconds, "s", RETRAINING_BUDGET_SECONDS
        ),
        "rescore the library": BenchmarkResult(rescoring_seconds, "s", RESCORING_BUDGET_SECONDS),
        "the comparison's page": measure_p95(
            lambda: session.get(comparison_url).raise_for_status(), PAGE_BUDGET_MS
        ),
    }
