"""The `status` command: prints the numbers of texts and ratings."""

from argparse import ArgumentParser
from typing import Any

from annotation.management.base import LevelshelfCommand, add_format_option
from scoring.analysis.status import get_library_status


class Command(LevelshelfCommand):
    help = "Count the texts by analysis status, and the ratings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_format_option(parser, "table", "json")

    def handle(self, *, format: str, **options: Any) -> None:
        status = get_library_status()
        if format == "json":
            self.write_json(status)
        else:
            self.write_table(status.items())
