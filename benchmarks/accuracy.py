"""Measures the accuracy of the model that retraining fits, on held-out texts.

python -m benchmarks.accuracy DATA
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from annotation.ingestion.files import read_path
from annotation.ingestion.text.normalization import compute_checksum
from annotation.scales import CEFR
from benchmarks.ablation import print_ablation
from benchmarks.arguments import parse_arguments
from scoring.engine.analyser import Analyser
from scoring.engine.core.features import FloatArray
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import load_encoder
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.ml import metrics
from scoring.engine.ml.cross_validation import predict_held_out
from scoring.engine.ml.dataset import (
    Example,
    TrainedModel,
    compute_group_ids,
    get_targets,
    split_folds,
)
from scoring.engine.parser_loading import load_parser
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.training import fit_and_predict, train_model
from scoring.training.pretraining_data import LabelledRecords, read_articles

SMALL_TRAINING_SIZE = 25
TRIAL_COUNT = 20
# The maximum number of training texts when measuring the coverage of prediction intervals.
MAX_COVERAGE_TRAINING_SIZE = 1000


def load_examples(analyser: Analyser, labelled_records: LabelledRecords) -> list[Example]:
    """Analyse `labelled_records`, and return an example for each text that is not rejected."""
    documents = analyser.parser.parse_texts(
        [record.text for record, _ in labelled_records], include_entities=False
    )
    measurements = analyser.measure_documents(list(documents))
    return [
        Example(
            compute_checksum(record.text),
            measurement.features,
            label,
            record.group,
            measurement.embedding,
        )
        for (record, label), measurement in zip(labelled_records, measurements, strict=True)
        if not measurement.rejection_reason
    ]


def read_labelled_records(path: Path) -> LabelledRecords:
    """Return the records in `path`, each labelled with its unconverted `value`."""
    return [(record, float(record.value)) for record in read_path(path)]


def format_metrics(examples: Sequence[Example], predictions: FloatArray) -> str:
    results = metrics.compute_metrics(get_targets(examples), predictions, CEFR.get_level)
    return (
        "MAE {mae:.3f}, RMSE {rmse:.3f}, exact {exact:.1%}, correlation {pearson:.3f}"
    ).format_map(results) + f" ({len(examples)} texts)"


def format_cross_validation_metrics(
    examples: Sequence[Example], parser_name: str, base_model: TrainedModel | None
) -> str:
    """Cross-validate the production model, and return its formatted metrics.

    As in the `evaluate` command, predictions are clipped to the range of the training targets.
    """

    def predict(training: Sequence[Example], test: Sequence[Example]) -> FloatArray:
        targets = get_targets(training)
        predictions = fit_and_predict(training, test, LANGUAGE, parser_name, base_model)
        return predictions.clip(targets.min(), targets.max())

    return format_metrics(examples, predict_held_out(examples, predict))


def compute_small_sample_mae(
    examples: Sequence[Example], parser_name: str, pretrained_model: TrainedModel
) -> float:
    """Return the mean MAE over random training sets of `SMALL_TRAINING_SIZE` texts."""
    rng = np.random.default_rng(0)
    errors = []
    for _ in range(TRIAL_COUNT):
        shuffled = [examples[index] for index in rng.permutation(len(examples)).tolist()]
        training, test = shuffled[:SMALL_TRAINING_SIZE], shuffled[SMALL_TRAINING_SIZE:]
        predictions = fit_and_predict(training, test, LANGUAGE, parser_name, pretrained_model)
        errors.append(abs(predictions - get_targets(test)).mean())
    return float(np.mean(errors))


def compute_interval_coverage(
    examples: Sequence[Example], parser_name: str, base_model: TrainedModel | None, fold_count: int
) -> float:
    """Return the fraction of held-out texts whose target is inside the prediction interval.

    Neither the model nor the interval is fitted on the held-out texts.
    """
    is_covered = []
    for training, test in split_folds(compute_group_ids(examples), fold_count):
        training_indices = np.random.default_rng(0).permutation(training)[
            :MAX_COVERAGE_TRAINING_SIZE
        ]
        model = train_model(
            [examples[index] for index in training_indices], LANGUAGE, parser_name, base_model
        ).model
        test_examples = [examples[index] for index in test]
        pairs = zip(model.predict(test_examples), test_examples, strict=True)
        is_covered += [
            prediction.low <= example.target <= prediction.high for prediction, example in pairs
        ]
    return float(np.mean(is_covered))


def main() -> None:
    options = parse_arguments(__doc__)
    parser_name = options.parser
    encoder = load_encoder(options.models_directory)
    analyser = Analyser(
        LANGUAGE, load_parser(parser_name, options.models_directory), WordRanks(), encoder
    )
    pretrained_model = load_pretrained_model(LANGUAGE.code, parser_name)
    article_records = read_articles(options.data_directory)
    clear_records = read_labelled_records(options.data_directory / "english/clear.jsonl")
    articles = load_examples(analyser, article_records)
    clear_examples = load_examples(analyser, clear_records)

    print("The production model, in ten folds")
    summary = format_cross_validation_metrics(articles, parser_name, None)
    print(f"  OneStopEnglish, without the pretrained model: {summary}")
    summary = format_cross_validation_metrics(clear_examples, parser_name, pretrained_model)
    print(f"  CLEAR: {summary}")
    mae = compute_small_sample_mae(clear_examples, parser_name, pretrained_model)
    print(f"  CLEAR, {SMALL_TRAINING_SIZE} ratings: MAE {mae:.3f}")
    print("Coverage of the 80% prediction interval")
    coverage = compute_interval_coverage(articles, parser_name, None, fold_count=5)
    print(f"  OneStopEnglish: {coverage:.1%}")
    coverage = compute_interval_coverage(
        clear_examples, parser_name, pretrained_model, fold_count=2
    )
    print(f"  CLEAR: {coverage:.1%}", flush=True)

    print_ablation(articles, clear_examples)


if __name__ == "__main__":
    main()
