"""The `agreement` command: prints inter-rater agreement and rater severities."""

from argparse import ArgumentParser
from typing import Any

from annotation.management.base import (
    LevelshelfCommand,
    add_format_option,
    add_language_option,
    add_scale_option,
    resolve_rated_partition,
)
from annotation.ratings.agreement import compute_agreement, serialize_agreement


class Command(LevelshelfCommand):
    help = "Show inter-rater agreement and each rater's severity."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_language_option(parser, "default: the language with the most rated texts")
        add_scale_option(parser, "default: the most common scale of the ratings")
        add_format_option(parser, "table", "json")

    def handle(
        self, *, language: str | None, scale: str | None, format: str, **options: Any
    ) -> None:
        agreement = compute_agreement(resolve_rated_partition(language, scale))
        if format == "json":
            self.write_json(serialize_agreement(agreement))
            return
        if alpha := agreement.alpha:
            bounds = agreement.informative_interval
            interval = " (95%: {:.2f} to {:.2f})".format(*bounds) if bounds else ""
            self.stdout.write(
                f"alpha {alpha.value:.3f}{interval}, {agreement.shared_text_count} texts"
            )
        self.stdout.write(agreement.interpretation)
        rows = [
            (rater.name, rater.rating_count, rater.severity, rater.margin_of_error)
            for rater in agreement.raters
        ]
        self.write_table([("rater", "ratings", "severity", "±"), *rows])
