"""Rating scales and their levels.

Ratings and predictions are compared as a *difficulty*: a coordinate on an axis. On the CEFR axis A1
is 1 and C2 is 6, and on the school grade axis the difficulty equals the grade. A scale is a set of
named values and a linear map to its axis.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import floor
from typing import Literal

import numpy as np
from numpy.typing import NDArray

# Absorbs the rounding error of converting a value that is exactly midway between two levels.
FLOAT_TOLERANCE = 1e-9
# On a Russian keyboard, A1 to C2 are typed with the Cyrillic letters that look the same.
CYRILLIC_HOMOGLYPHS = str.maketrans("авс", "abc")

type Sublevel = Literal["low", "mid", "high"]
SUBLEVELS: tuple[Sublevel, ...] = ("low", "mid", "high")


@dataclass(frozen=True)
class Level:
    """A named value on a scale."""

    number: int  # 1 is the easiest; also selects the colour
    name: str
    value: float
    description: str
    aliases: tuple[str, ...] = ()  # the abbreviation first

    @property
    def short_name(self) -> str:
        return self.aliases[0] if self.aliases else self.name

    @property
    def keyboard_key(self) -> str:
        """The keyboard shortcut that selects this level on the rating page."""
        return "1234567890-"[self.number - 1]


@dataclass(frozen=True)
class Scale:
    """Evenly spaced levels, with a linear map between their values and difficulty.

    value = value_at_difficulty_one + (difficulty - 1) * units_per_difficulty
    """

    key: str
    name: str
    levels: tuple[Level, ...]  # evenly spaced
    axis: str = "cefr"
    value_at_difficulty_one: float = 1
    units_per_difficulty: float = 1
    # A prefix would be ambiguous on the ESL scale, where "High Intermediate" is another level.
    sublevel_template: str = "{level} ({sublevel})"

    @property
    def step(self) -> float:
        """The difference in value between adjacent levels."""
        return self.levels[1].value - self.levels[0].value

    @property
    def level_width(self) -> float:
        """The difference in difficulty between adjacent levels."""
        return self.step / self.units_per_difficulty

    @property
    def value_range(self) -> tuple[float, float]:
        """The lowest and highest value that a rating may have."""
        return self.levels[0].value - self.step, self.levels[-1].value + self.step

    def is_valid_value(self, value: float) -> bool:
        low, high = self.value_range
        return low <= value <= high

    def to_difficulty(self, value: float) -> float:
        return 1 + (value - self.value_at_difficulty_one) / self.units_per_difficulty

    def to_value(self, difficulty: float) -> float:
        return self.value_at_difficulty_one + (difficulty - 1) * self.units_per_difficulty

    def to_level_position(self, difficulty: float) -> float:
        """Return `difficulty` as a fractional level number: 2.5 is midway between 2 and 3."""
        return 1 + (self.to_value(difficulty) - self.levels[0].value) / self.step

    def get_level_number(self, difficulty: float) -> int:
        """Return the nearest level number, rounding half up. It is not clamped to the scale."""
        return floor(self.to_level_position(difficulty) + 0.5 + FLOAT_TOLERANCE)

    def get_level(self, difficulty: float) -> Level:
        """Return the level nearest to `difficulty`."""
        return self.levels[min(max(self.get_level_number(difficulty), 1), len(self.levels)) - 1]

    def get_sublevel(self, difficulty: float) -> Sublevel:
        """Return the third of its level that `difficulty` is in, clamped at the scale's ends."""
        fraction = self.to_level_position(difficulty) - self.get_level(difficulty).number + 0.5
        return SUBLEVELS[min(max(floor(fraction * len(SUBLEVELS)), 0), len(SUBLEVELS) - 1)]

    def format_sublevel(self, difficulty: float) -> str:
        """Return the level and sublevel of `difficulty`, such as "high B1"."""
        return self.sublevel_template.format(
            level=self.get_level(difficulty).name, sublevel=self.get_sublevel(difficulty)
        )

    def get_difficulty_range(self, level: Level) -> tuple[float, float]:
        """Return the half-open range of difficulties for which `get_level` returns `level`.

        The first and last levels extend to -1e9 and 1e9, which represent infinity.
        """
        low, high = (
            self.to_difficulty(level.value + (offset - FLOAT_TOLERANCE) * self.step)
            for offset in (-0.5, 0.5)
        )
        return (
            -1e9 if level == self.levels[0] else low,
            1e9 if level == self.levels[-1] else high,
        )

    def find_level(self, name: str) -> Level | None:
        """Return the level with the name or alias `name`, ignoring case and separators."""
        normalized_name = _normalize_level_name(name)
        for level in self.levels:
            if normalized_name in map(_normalize_level_name, (level.name, *level.aliases)):
                return level
        return None


def _normalize_level_name(name: str) -> str:
    """Return `name` casefolded, without separators or a trailing ".0", for comparison."""
    # A separator between digits is preserved. Otherwise "1.1" would match grade 11.
    without_separators = re.sub(r"(?!(?<=\d).\d)[\s._‐‑–-]", "", name.removesuffix(".0"))
    return without_separators.casefold().translate(CYRILLIC_HOMOGLYPHS)


ESL = Scale(
    key="esl",
    name="ESL",
    value_at_difficulty_one=-10,
    units_per_difficulty=25,
    levels=(
        Level(
            1,
            "Beginner",
            -10,
            "Very short sentences about familiar things, in the commonest words.",
            ("Beg", "Beginners", "Starter"),
        ),
        Level(
            2,
            "Elementary",
            10,
            "Short, simple sentences on everyday topics, in simple past, present and future.",
            ("Elem", "Ele"),
        ),
        Level(
            3,
            "Lower Intermediate",
            30,
            "Connected text on concrete topics, with common linkers and few unfamiliar words.",
            ("Lower Int", "Low Intermediate", "Pre-Intermediate", "Pre-Int"),
        ),
        Level(
            4,
            "Intermediate",
            50,
            "Clear factual writing and stories, with varied tenses and some longer sentences.",
            ("Int", "Inter"),
        ),
        Level(
            5,
            "Upper Intermediate",
            70,
            "Argument and opinion on abstract topics, with complex sentences and some idiom.",
            ("Upper Int", "High Intermediate"),
        ),
        Level(
            6,
            "Advanced",
            90,
            "Dense or subtle writing, with rare words, idiom and implied meaning.",
            ("Adv",),
        ),
    ),
)

CEFR = Scale(
    key="cefr",
    name="CEFR",
    sublevel_template="{sublevel} {level}",
    levels=(
        Level(1, "A1", 1, "A phrase at a time: familiar names and the most basic words."),
        Level(2, "A2", 2, "Short, simple texts on daily life, in very common words."),
        Level(3, "B1", 3, "Straightforward factual texts and stories on familiar subjects."),
        Level(4, "B2", 4, "Articles that take a viewpoint, with a broad vocabulary."),
        Level(5, "C1", 5, "Long, complex texts where attitudes are implied as well as stated."),
        Level(6, "C2", 6, "Abstract, literary or highly idiomatic writing of any kind."),
    ),
)

_GRADE_DESCRIPTIONS = (
    "A few words to a sentence, about things that a child of seven can see.",
    "Short tales and descriptions, in concrete words.",
    "Longer stories and simple facts about nature, with some complex sentences.",
    "Connected explanations, with the first terms of each subject.",
    "Textbook prose that defines each term and gives everyday examples.",
    "Causes and comparisons, with subordinate clauses and some abstract nouns.",
    "Participial constructions, and lists of several items.",
    "Abstract topics, with terms that are no longer explained.",
    "Argument and classification, in long sentences.",
    "Academic prose, with long chains of nouns.",
    "Dense theory, criticism and law, as an educated adult reads them.",
)
RU_GRADE = Scale(
    key="ru-grade",
    name="school grade",
    axis="grade",
    levels=tuple(
        Level(
            grade,
            f"Grade {grade}",
            grade,
            description,
            (f"{grade}", f"{grade} класс", f"{grade} й класс"),
        )
        for grade, description in enumerate(_GRADE_DESCRIPTIONS, start=1)
    ),
)

SCALES = {scale.key: scale for scale in (ESL, CEFR, RU_GRADE)}
SCALE_CHOICES = [(scale.key, scale.name) for scale in SCALES.values()]


def find_scale_and_level(name: str, scales: Iterable[Scale]) -> tuple[Scale, Level] | None:
    """Return the level called `name` and its scale, or None. Names are unique across scales."""
    for scale in scales:
        if level := scale.find_level(name):
            return scale, level
    return None


def count_by_level(difficulties: NDArray[np.float64], scale: Scale) -> Counter[Level | None]:
    """Count `difficulties` by level of `scale`. NaN (no level) is counted under None."""
    counts: Counter[Level | None] = Counter({None: int(np.isnan(difficulties).sum())})
    for level in scale.levels:
        low, high = scale.get_difficulty_range(level)
        counts[level] = int(np.count_nonzero((difficulties >= low) & (difficulties < high)))
    return counts
