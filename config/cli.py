"""The `levelshelf` command."""

import gc
import io
import os
import signal
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config.data_directory import READ_ONLY_VARIABLE

# The subclasses of `ReadOnlyCommand`. The settings load before the command's class does.
READ_ONLY_COMMANDS = ("backup", "export")
# By shell convention, 128 plus the signal number.
SIGINT_EXIT_CODE = 130
SIGPIPE_EXIT_CODE = 141

USAGE = """\
usage: levelshelf COMMAND [options]

  serve       run `setup` if needed, then run the web server and workers
  setup       create the database and download the language models, for offline use
  worker      run one more background worker
  score       score texts with the active model, storing nothing
  vocabulary  list the words and phrases of texts, with levels and definitions
  import      add texts and ratings to the library
  export      export the ratings
  train       train a model on the ratings and compare it with the active one
  evaluate    cross-validate the models on a labelled file
  agreement   show inter-rater agreement
  status      count texts and ratings
  backup      write all data to one file, even while the server is running
  restore     restore a backup into this database

`levelshelf COMMAND --help` describes a command. `levelshelf help` also lists Django's commands.
"""


def main() -> None:
    """Print the usage or the version, or run the management command named in `sys.argv`."""
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(USAGE, end="")
    elif arguments == ["--version"]:
        print(f"levelshelf {version('levelshelf')}")
    else:
        _run_command(arguments)


def _run_command(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ[READ_ONLY_VARIABLE] = str(arguments[0] in READ_ONLY_COMMANDS)
    # The matrices are small, so extra BLAS threads only contend with other workers for cores.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Titles can contain characters that the locale's encoding does not support.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Raise KeyboardInterrupt on SIGTERM, so that cleanup code stops child processes and releases
    # claims. SIGINT is set too, because a shell starts background jobs with it ignored.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.default_int_handler)
    try:
        execute_from_command_line(["levelshelf", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(SIGINT_EXIT_CODE)
    except BrokenPipeError:
        # The reader (such as `head`) closed the pipe. Redirect stdout, or the flush at exit fails.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(SIGPIPE_EXIT_CODE)
    finally:
        # Skip the collections at interpreter exit: with the models loaded, each takes 100 ms.
        gc.freeze()
