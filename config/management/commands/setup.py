"""The `setup` command."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotation.management.base import LevelshelfCommand, add_language_option
from annotation.models import School
from annotation.partitions import ENGLISH
from scoring.inference.pipeline import install_models
from scoring.inference.scores import iter_non_empty_partitions


class Command(LevelshelfCommand):
    help = "Create the database and download the language models, so that Levelshelf runs offline."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_language_option(
            parser, "a language to install in addition to English and the library's languages"
        )
        parser.add_argument(
            "--scale",
            choices=[scale.key for scale in ENGLISH.scales],
            type=str.lower,
            help="the school's scale for English (default: unchanged; esl in a new database)",
        )

    def handle(self, *, language: str | None, scale: str | None, **options: Any) -> None:
        if scale:
            School.set_scale(ENGLISH, scale)
        library_codes = {partition.language.code for partition in iter_non_empty_partitions()}
        for code in sorted({ENGLISH.code, language or ENGLISH.code, *library_codes}):
            install_models(code)
        self.write_notice(
            f"Ready. Data is in {settings.DATA_DIR} and models are in {settings.MODELS_DIR}."
        )
