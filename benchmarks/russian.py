"""Measures the Russian models, and repeats the study of the Russian readability paper.

    python -m benchmarks.russian DATA

With --parser stanza, Stanza parses the texts; otherwise slovnet does.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from annotation.ingestion.files import read_path
from annotation.ingestion.text.normalization import compute_checksum
from benchmarks.arguments import parse_arguments
from scoring.engine.analyser import Analyser
from scoring.engine.core.document import Document
from scoring.engine.core.features import FeatureFamily
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.languages.russian.definition import LANGUAGE
from scoring.engine.languages.russian.study import RussianStudyResult, run_study
from scoring.engine.ml.dataset import Example, TrainedModel, get_targets
from scoring.engine.ml.model import Model, compute_length_factors
from scoring.engine.parser_loading import load_parser
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.pretrained.russian import read_textbooks
from scoring.engine.study.experiment import cross_validate_models
from scoring.engine.training import INTERVAL_COVERAGE, train_model

LAST_SCHOOL_GRADE = 11
MIN_EXCERPT_WORD_COUNT = 50
LONG_TEXT_WORD_COUNT = 600


def read_examples(path: Path, analyser: Analyser) -> list[Example]:
    """Analyse the texts in `path`, print how many can be scored, and return those as examples."""
    records = read_path(path)
    measurements = analyser.analyse_texts([record.text for record in records])
    examples = [
        Example(
            compute_checksum(record.text), measurement.features, float(record.value), record.group
        )
        for record, measurement in zip(records, measurements, strict=True)
        if not measurement.rejection_reason
    ]
    print(f"\n{path.name}: {len(examples)} of {len(records)} texts can be scored")
    return examples


def print_study_results(study: RussianStudyResult) -> None:
    for trial_index, trial in enumerate(study["trials"]):
        print(f"  {trial}")
        for model in study["models"]:
            result = model["results"][trial_index]
            print(f"    {model['name']}: MSE {result['mse']:.3f}, R² {result['r2']:.3f}")


def print_pretrained_metrics(
    name: str, pretrained_model: TrainedModel, examples: list[Example]
) -> None:
    grades = get_targets(examples)
    predictions, low, high = np.array(pretrained_model.model.predict(examples)).T
    margin = np.quantile(
        abs(predictions - grades) / compute_length_factors(examples), INTERVAL_COVERAGE
    )
    print(
        f"  Pretrained, {name} ({len(examples)} texts): "
        f"Spearman {spearmanr(predictions, grades)[0]:.3f}, "
        f"MAE {abs(predictions - grades).mean():.2f}, "
        f"in range {np.mean((low <= grades) & (grades <= high)):.0%}, "
        f"margin for {INTERVAL_COVERAGE:.0%} coverage: {margin:.1f}"
    )


def print_production_errors(examples: list[Example], parser_name: str) -> None:
    """Print the unclipped MSE of the production model, with and without syntactic features."""
    lexical_catalogue = {
        key: feature
        for key, feature in LANGUAGE.catalogue.items()
        if feature.family != FeatureFamily.SYNTAX
    }
    for name, catalogue in {"with": LANGUAGE.catalogue, "without": lexical_catalogue}.items():
        trained_model = train_model(examples, replace(LANGUAGE, catalogue=catalogue), parser_name)
        errors = trained_model.predict_out_of_fold(examples) - get_targets(examples)
        print(f"  Trained {name} syntax, 10-fold by group: MSE {np.mean(errors**2):.3f}")


def iter_excerpts(document: Document) -> Iterator[Document]:
    """Split `document` at sentence ends into parts of at least `MIN_EXCERPT_WORD_COUNT` words."""
    excerpt = Document(())
    for sentence in document.sentences:
        excerpt = Document((*excerpt.sentences, sentence))
        if len(excerpt.words) >= MIN_EXCERPT_WORD_COUNT:
            yield excerpt
            excerpt = Document(())


def print_excerpt_shift(path: Path, analyser: Analyser, model: Model) -> None:
    """Print the mean difference in difficulty between excerpts and their whole texts.

    The difference is negative for a model that depends on text length.
    """
    texts = [
        record.text for record in read_path(path) if len(record.text.split()) > LONG_TEXT_WORD_COUNT
    ]
    shifts = []
    for document in analyser.parser.parse_texts(texts):
        measurements = analyser.measure_documents([document, *iter_excerpts(document)])
        whole_difficulty, *excerpt_difficulties = model.predict_difficulties(
            [measurement for measurement in measurements if not measurement.rejection_reason]
        )
        shifts.append(np.mean(excerpt_difficulties) - whole_difficulty)
    print(f"  Excerpts against their whole texts ({len(texts)}): {np.mean(shifts):+.2f} levels")


def main() -> None:
    options = parse_arguments(__doc__)
    is_supported = options.parser in LANGUAGE.parser_backends
    parser_name = options.parser if is_supported else LANGUAGE.default_parser
    analyser = Analyser(
        LANGUAGE, load_parser(parser_name, options.models_directory, "ru"), WordRanks()
    )
    russian_directory = options.data_directory / "russian"

    print("textbook-averages.csv: whole-book averages")
    print_study_results(run_study(*read_textbooks(options.data_directory)))

    examples = read_examples(russian_directory / "plainrussian.jsonl", analyser)
    school_examples = [example for example in examples if example.target <= LAST_SCHOOL_GRADE]
    pretrained_model = load_pretrained_model("ru", parser_name)
    print_pretrained_metrics("all grades", pretrained_model, examples)
    print_pretrained_metrics("grades 1-11", pretrained_model, school_examples)

    examples = read_examples(russian_directory / "rufola.jsonl", analyser)
    result = cross_validate_models(examples, LANGUAGE, parser_name, None)
    for model, predictions in result.predictions.items():
        print(f"  evaluate's {model}: MSE {np.mean((predictions - result.targets) ** 2):.3f}")
    print_production_errors(examples, parser_name)
    print_excerpt_shift(
        russian_directory / "rufola.jsonl",
        analyser,
        train_model(examples, LANGUAGE, parser_name).model,
    )
    study = run_study(examples, [""] * len(examples))
    print_study_results(study)
    for row in study["correlations"]:
        print(f"  {row['correlation']:+.2f} {row['name']}")


if __name__ == "__main__":
    main()
