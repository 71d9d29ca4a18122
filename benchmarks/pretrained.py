"""Measures the English pretrained model against people's labels, on texts that it never saw.

python -m benchmarks.pretrained DATA
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import RidgeClassifier

from annotation.ingestion.files import read_path
from annotation.scales import CEFR
from benchmarks.accuracy import format_metrics, load_examples, read_labelled_records
from benchmarks.arguments import parse_arguments
from benchmarks.invariance import print_invariance
from scoring.engine.analyser import Analyser
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import load_encoder
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.ml.dataset import Example, TrainedModel, get_targets
from scoring.engine.ml.model import Model
from scoring.engine.ml.serialization import build_embedding_matrix
from scoring.engine.parser_loading import load_parser
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.training import fit_and_predict
from scoring.training.pretraining_data import read_articles, read_passages

NARRATIVE_GENRES = ("narrative", "dialogue")
SCHOOL_RATING_COUNT = 25
TRIAL_COUNT = 30
INVARIANCE_TEXT_COUNT = 40


def classify_narratives(
    examples: Sequence[Example], analyser: Analyser, data_directory: Path
) -> NDArray[np.bool_]:
    """Return whether each of `examples` is a narrative, learning from the model-labelled genres."""
    passages = read_passages(data_directory)
    training_examples = load_examples(
        analyser, [(passage.record, passage.genre in NARRATIVE_GENRES) for passage in passages]
    )
    classifier = RidgeClassifier().fit(
        build_embedding_matrix(training_examples), get_targets(training_examples)
    )
    return np.asarray(classifier.predict(build_embedding_matrix(examples)), bool)


def print_graded_accuracy(
    examples: Sequence[Example], is_narrative: NDArray[np.bool_], model: Model
) -> None:
    targets = get_targets(examples)
    difficulties, lows, highs = np.array(model.predict(examples)).T
    level_errors = abs([CEFR.get_level(difficulty).value for difficulty in difficulties] - targets)
    errors = difficulties - targets
    print(f"ELG: {format_metrics(examples, difficulties)}")
    print(f"  within one level: {(level_errors <= 1).mean():.1%}")
    print(f"  mean error on {is_narrative.sum()} narratives: {errors[is_narrative].mean():+.2f}")
    print(f"  mean error on factual prose: {errors[~is_narrative].mean():+.2f}")
    print(f"  inside the 80% interval: {((lows <= targets) & (targets <= highs)).mean():.1%}")
    means = (f"{difficulties[targets == level].mean():.1f}" for level in np.unique(targets))
    print(f"  mean prediction at each level: {', '.join(means)}")


def print_genre_transfer(
    examples: Sequence[Example], is_narrative: NDArray[np.bool_], base: TrainedModel, parser: str
) -> None:
    """Train on `SCHOOL_RATING_COUNT` texts of one genre, and test on the other genre."""
    rng = np.random.default_rng(0)
    for genre, is_training in (("narratives", is_narrative), ("factual texts", ~is_narrative)):
        test_examples = [examples[index] for index in np.flatnonzero(~is_training).tolist()]
        targets = get_targets(test_examples)
        errors = []
        for _ in range(TRIAL_COUNT):
            indices = rng.choice(np.flatnonzero(is_training), SCHOOL_RATING_COUNT, replace=False)
            training_examples = [examples[index] for index in indices.tolist()]
            predictions = fit_and_predict(training_examples, test_examples, LANGUAGE, parser, base)
            errors.append(abs(predictions - targets).mean())
        base_error = abs(base.model.predict_difficulties(test_examples) - targets).mean()
        print(
            f"  after {SCHOOL_RATING_COUNT} {genre}, MAE on the other genre: "
            f"{np.mean(errors):.3f}, against {base_error:.3f} before"
        )


def print_rewrite_order(path: Path, analyser: Analyser, model: Model) -> None:
    """Compare each paragraph with its rewrites. An id ends in "a2", "b1" or "original"."""
    records = read_path(path)
    measurements = list(analyser.analyse_texts([record.text for record in records]))
    groups: dict[str, dict[str, float]] = defaultdict(dict)
    for record, difficulty in zip(records, model.predict_difficulties(measurements), strict=True):
        groups[record.group][str(record.id).rpartition("-")[2].lower()] = difficulty
    a2, b1, original = np.array(
        [(group["a2"], group["b1"], group["original"]) for group in groups.values()]
    ).T
    print(f"TSAR: {((a2 < b1) & (b1 < original)).mean():.1%} of {len(groups)} groups in order")
    print(f"  mean of the A2 rewrites {a2.mean():.2f}, and of the B1 rewrites {b1.mean():.2f}")


def main() -> None:
    options = parse_arguments(__doc__)
    data_directory = options.data_directory
    parser = load_parser(options.parser, options.models_directory)
    analyser = Analyser(LANGUAGE, parser, WordRanks(), load_encoder(options.models_directory))
    pretrained_model = load_pretrained_model(LANGUAGE.code, options.parser)
    model = pretrained_model.model

    graded_records = read_labelled_records(data_directory / "english/elg-development.jsonl")
    examples = load_examples(analyser, graded_records)
    is_narrative = classify_narratives(examples, analyser, data_directory)
    print_graded_accuracy(examples, is_narrative, model)
    print_genre_transfer(examples, is_narrative, pretrained_model, options.parser)
    print_rewrite_order(data_directory / "english/tsar-rewrites.jsonl", analyser, model)

    clear_records = read_labelled_records(data_directory / "english/clear.jsonl")
    examples = load_examples(analyser, clear_records)
    correlation = np.corrcoef(model.predict_difficulties(examples), get_targets(examples))[0, 1]
    print(f"CLEAR, whose labels are not CEFR levels: correlation {correlation:.3f}")
    article_records = read_articles(data_directory)
    examples = load_examples(analyser, article_records)
    predictions = pretrained_model.predict_out_of_fold(examples)
    print(f"OneStopEnglish, refitted in each fold: {format_metrics(examples, predictions)}")

    for source, records in (("OneStopEnglish", article_records), ("CLEAR", clear_records)):
        print(f"Change in difficulty on {INVARIANCE_TEXT_COUNT} {source} texts")
        indices = np.random.default_rng(0).permutation(len(records))[:INVARIANCE_TEXT_COUNT]
        print_invariance([records[index][0].text for index in indices], analyser, model)


if __name__ == "__main__":
    main()
