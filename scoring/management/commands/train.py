"""The `train` command: trains a candidate model and optionally activates it."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from annotation.management.base import (
    LevelshelfCommand,
    add_language_option,
    add_scale_option,
    resolve_rated_partition,
)
from annotation.partitions import Partition
from scoring.analysis.outdated import find_outdated_analyses
from scoring.engine.ml.dataset import TooFewExamplesError
from scoring.inference import registry
from scoring.inference.scores import rescore_library
from scoring.jobs.heartbeat import register_worker
from scoring.management.metrics_table import build_metrics_table
from scoring.management.refits import refit_outdated_models
from scoring.models import ModelVersion
from scoring.training.comparison.activation_checks import get_activation_warning
from scoring.training.comparison.presenters import ComparisonPresenter
from scoring.training.rated_analyses import IncompleteAnalysesError
from scoring.training.retrain import train_candidate
from scoring.worker.runner import run_job

ROLE_SUFFIXES = {"candidate": " (candidate)", "active": " (active)"}


class Command(LevelshelfCommand):
    help = "Train a candidate on the ratings, and compare it with the active model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_language_option(parser, "default: the language with the most rated texts")
        add_scale_option(parser, "errors are in its levels (default: the ratings' scale)")
        parser.add_argument(
            "--activate",
            action="store_true",
            help="activate the candidate and rescore the library, unless it is the worse model",
        )

    def handle(
        self, *, language: str | None, scale: str | None, activate: bool, **options: Any
    ) -> None:
        partition = resolve_rated_partition(language, scale)
        refit_outdated_models([partition.language], self.write_notice)
        try:
            with register_worker():
                version = train_candidate(partition)
        except (IncompleteAnalysesError, TooFewExamplesError) as error:
            raise CommandError(f"{partition.name}: {error}") from error
        self._write_comparison(ComparisonPresenter(version))
        warning = get_activation_warning(version, registry.get_active_model(partition))
        if not activate:
            self.write_notice(
                f"{version} is saved, and can be activated on the Model page. {warning}"
            )
        elif warning:
            self.write_notice(
                f"{warning} It was not activated. To use it anyway, activate it on the Model page."
            )
        else:
            self._activate_version(partition, version)

    def _activate_version(self, partition: Partition, version: ModelVersion) -> None:
        job = registry.activate_model_version(partition, version)
        # Rescore directly, because `run_job` returns at once if a worker has claimed `job`.
        rescore_library()
        # Pages report old levels until `job` is finished, and no worker may be running.
        with register_worker():
            run_job(job.pk)
        if outdated_count := find_outdated_analyses(partition).count():
            self.write_notice(
                f"{version} is active for {partition.name}. Texts that keep their old level until "
                f"a worker starts and analyses them again: {outdated_count}."
            )
        else:
            self.write_notice(
                f"{version} is active for {partition.name}, and the library is rescored."
            )

    def _write_comparison(self, comparison: ComparisonPresenter) -> None:
        self.stdout.write(
            f"Cross-validated on {comparison.version.text_count} rated texts, "
            f"in {comparison.scale.name} levels:"
        )
        suffixes_by_name = {
            model.name: ROLE_SUFFIXES.get(role, "")
            for role, model in comparison.compared_models.items()
        }
        models = [
            (name + suffixes_by_name.get(name, ""), metrics)
            for name, metrics in comparison.overall_rows
        ]
        self.write_table(build_metrics_table("", models))
        for note in comparison.notes:
            self.write_notice(note)
