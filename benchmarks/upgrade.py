"""Compares a school's model of release 0.3.0 with its automatic refit, on held-out rated texts.

    python -m benchmarks.upgrade DATA OLD_PYTHON [--case clear:60 ...] [--seeds N]

OLD_PYTHON is the interpreter of an environment in which release 0.3.0 is installed. That release
imports the ratings, trains and scores. The current code then scores with the same data directory.
The pretrained models have been trained on OneStopEnglish, so only CLEAR's texts are new to them.
"""

import json
import random
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from annotation.ingestion.files import read_path
from annotation.ingestion.records import Record
from benchmarks.harness.installation import Installation
from scoring.engine.core.features import FloatArray

MAX_TEST_TEXT_COUNT = 400
BOOTSTRAP_SAMPLE_COUNT = 2000
# A few of CLEAR's values are outside the CEFR scale, and `import` would reject them.
MIN_VALUE, MAX_VALUE = 1, 6
ACTIVATE_SCRIPT = """
from scoring.models import ModelVersion
ModelVersion.objects.update(is_active=True)
"""


class Case(NamedTuple):
    dataset_name: str
    training_text_count: int


DEFAULT_CASES = (Case("clear", 60), Case("clear", 300), Case("onestopenglish", 150))


def parse_case(argument: str) -> Case:
    dataset_name, text_count = argument.split(":")
    return Case(dataset_name, int(text_count))


def get_group(record: Record) -> str:
    return record.group or str(record.id)


def split_records(
    records: Sequence[Record], training_text_count: int, seed: int
) -> tuple[list[Record], list[Record]]:
    """Return random training and test records that have no group in common."""
    groups = sorted(set(map(get_group, records)))
    random.Random(seed).shuffle(groups)
    group_indices = {group: index for index, group in enumerate(groups)}
    shuffled_records = sorted(records, key=lambda record: group_indices[get_group(record)])
    training_records = shuffled_records[:training_text_count]
    training_groups = set(map(get_group, training_records))
    test_records = [
        record for record in shuffled_records if get_group(record) not in training_groups
    ]
    return training_records, test_records[:MAX_TEST_TEXT_COUNT]


def write_records(path: Path, records: Sequence[Record]) -> Path:
    rows = (
        {"id": record.id, "text": record.text, "value": record.value, "group": record.group}
        for record in records
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def score_file(installation: Installation, path: Path) -> FloatArray:
    """Return the CEFR value of each text in `path`, or NaN if it is rejected."""
    output = installation.run("score", path, "--scale", "cefr", "--format", "jsonl").stdout
    return np.array([json.loads(line)["value"] for line in output.splitlines()], float)


def measure_errors(
    training_records: Sequence[Record], test_records: Sequence[Record], old_python: Path
) -> FloatArray:
    """Return a row for each scored test record: its absolute error before and after the upgrade."""
    with TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        training_path = write_records(directory / "training.jsonl", training_records)
        test_path = write_records(directory / "test.jsonl", test_records)
        # These keep this checkout from shadowing the old release, in its subprocesses too.
        old_installation = Installation(directory / "data", PYTHONSAFEPATH="1", PYTHONPATH="")
        old_installation.command = [str(old_python), "-m", "config"]
        old_installation.run("import", training_path, "--scale", "cefr")
        old_installation.run("train")
        # Not `train --activate`, which rejects a model that is worse than the pretrained one.
        old_installation.run("shell", "-c", ACTIVATE_SCRIPT)
        old_values = score_file(old_installation, test_path)
        installation = Installation(directory / "data")
        new_values = score_file(installation, test_path)
        refit_count = installation.count_rows(
            "scoring_modelversion WHERE is_active AND reuses_labels"
        )
        assert refit_count == 1, "the active model is not a refit on the stored labels"
    targets = np.array([float(record.value) for record in test_records])
    errors = abs(np.column_stack([old_values, new_values]) - targets[:, None])
    scored_errors: FloatArray = errors[np.isfinite(errors).all(axis=1)]
    return scored_errors


def format_errors(errors: FloatArray) -> str:
    """Format both mean errors, and a paired bootstrap interval for their difference."""
    old_errors, new_errors = errors.T
    differences = new_errors - old_errors
    samples = np.random.default_rng(0).choice(differences, (BOOTSTRAP_SAMPLE_COUNT, len(errors)))
    low, high = np.quantile(samples.mean(axis=1), [0.025, 0.975])
    return (
        f"MAE {old_errors.mean():.3f} before and {new_errors.mean():.3f} after, on {len(errors)} "
        f"texts; change {differences.mean():+.3f} (95% interval {low:+.3f} to {high:+.3f})"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data_directory", metavar="DATA", type=Path)
    parser.add_argument("old_python", metavar="OLD_PYTHON", type=Path)
    parser.add_argument(
        "--case", dest="cases", metavar="DATASET:TEXT_COUNT", type=parse_case, action="append"
    )
    parser.add_argument("--seeds", dest="seed_count", type=int, default=1, help="splits per case")
    options = parser.parse_args()
    for dataset_name, text_count in options.cases or DEFAULT_CASES:
        records = [
            record
            for record in read_path(options.data_directory / f"english/{dataset_name}.jsonl")
            if MIN_VALUE <= float(record.value) <= MAX_VALUE
        ]
        for seed in range(options.seed_count):
            errors = measure_errors(*split_records(records, text_count, seed), options.old_python)
            print(
                f"{dataset_name}, {text_count} ratings, {seed=}: {format_errors(errors)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
