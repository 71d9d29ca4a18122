"""The interface between a language and the rest of the engine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scoring.engine.core.document import Document, Sentence
from scoring.engine.core.evidence import Evidence
from scoring.engine.core.features import Feature, FeatureValues, FloatArray
from scoring.engine.core.parser import ParserBackend
from scoring.engine.core.patterns import Match, Pattern
from scoring.engine.core.vocabulary import Dictionary, VocabularyItem
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.ml.dataset import Example

# Takes the examples and the collection name of each, and returns the results as JSON.
type StudyRunner = Callable[[Sequence[Example], Sequence[str]], Mapping[str, Any]]


class FeatureGroup(NamedTuple):
    """Correlated features, whose contributions to a prediction are explained together."""

    keys: tuple[str, ...]  # the templates format the value of keys[0], which rises with difficulty
    harder_template: str
    easier_template: str
    # What the report quotes under each template.
    harder_evidence: Evidence | None = None
    easier_evidence: Evidence | None = None
    # Whether a high value of any key makes `harder_template` true, and not only that of keys[0].
    is_disjunctive: bool = False


@dataclass(frozen=True, eq=False)
class LanguageSpec:
    """One language's parsers, features and patterns."""

    code: str
    name: str
    parser_backends: Mapping[str, ParserBackend]  # by parser name
    default_parser: str
    catalogue: Mapping[str, Feature]
    feature_version: int  # increment when a feature's value changes, to recompute analyses
    compute_features: Callable[[Document, WordRanks], FeatureValues]
    compute_fast_features: Callable[[Document], FeatureValues]  # may omit slow features
    formula_keys: Sequence[str]  # the classic readability formulas
    formula_name: str  # of the baseline readability formula; short enough for a table row
    report_formats: Mapping[str, str]  # the format spec of each feature that reports show
    feature_groups: Sequence[FeatureGroup]
    patterns: Sequence[Pattern]  # stored results depend on their order, so only append
    find_patterns: Callable[[Sentence], Iterable[Match]]
    find_vocabulary: Callable[[Document], list[list[VocabularyItem]]]  # one list per sentence
    dictionary: Dictionary | None
    compute_sentence_difficulties: Callable[[Document], FloatArray]  # one unit is about one level
    get_search_stem: Callable[[str], str]  # maps a lower-case word's inflections to one form
    uses_encoder: bool
    # In characters. A line that wraps on the printed page would break the line numbering.
    handout_line_length: int
    run_study: StudyRunner | None = None  # a language-specific experiment; only Russian has one
