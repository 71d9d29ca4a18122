"""The `assist` command: the worker subprocess that `import` starts."""

import os
import sys
import threading
from typing import Any

from annotation.management.base import LevelshelfCommand
from scoring.analysis.batches import POLL_INTERVAL_SECONDS, analyse_batch, preload_analysers
from scoring.jobs.heartbeat import register_worker
from scoring.models import Analysis


class Command(LevelshelfCommand):
    help = "Score pending texts until standard input closes. `import` starts this automatically."

    def handle(self, **options: Any) -> None:
        # The thread exits when the parent process closes stdin.
        stdin_reader = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
        stdin_reader.start()
        # Load the analysers first, so that the worker's database writes do not contend with
        # `import` before it can analyse texts.
        preload_analysers(self.write_notice)
        with register_worker():
            while stdin_reader.is_alive():
                if not analyse_batch(Analysis.objects.all()):
                    stdin_reader.join(POLL_INTERVAL_SECONDS)
