"""Recomputes each English grammar pattern's CEFR value, and checks it against the syllabus.

    python -m benchmarks.grammar_levels DATA

The source is the CEFR-J Grammar Profile (Tono Laboratory, Tokyo University of Foreign Studies).
It gives each item up to five levels or ranges. A pattern's value is the mean of the lowest level in
each of those cells, over the pattern's items, with A1 as 1.
"""

import csv
import re
from pathlib import Path
from statistics import mean

from annotation.scales import CEFR
from benchmarks.arguments import parse_arguments
from scoring.engine.languages.english.grammar import PATTERNS

PROFILE_PATH = Path("wordlists", "cefrj-grammar.csv")
# Some rows lack the "Sentence Type" cell, so the level cells are selected by content.
LEVEL_COLUMN_RANGE = slice(3, 9)
LEVEL_PATTERN = re.compile("[ABC][12]")
VALUE_BY_LEVEL_NAME = {level.name: level.value for level in CEFR.levels}
# The profile's items for each pattern. This mapping is model-written.
ITEM_IDS_BY_PATTERN_KEY = {
    "there-is": (146,),
    "present-continuous": (61,),
    "past-simple": (64, 65),
    "comparative": (38, 39),
    "superlative": (40, 41),
    "going-to": (122,),
    "will": (69, 141),
    "modal": (123, 124, 129, 132, 135, 139, 142),
    "have-to": (127,),
    "verb-infinitive": (101,),
    "verb-ing": (112,),
    "past-continuous": (66,),
    "present-perfect": (62,),
    "zero-conditional": (156,),
    "first-conditional": (156,),
    "used-to": (140,),
    "passive": (73, 74, 75, 76, 77, 78, 79, 82),
    "defining-relative": (172, 173, 174, 177, 178, 179, 185),
    "second-conditional": (215,),
    "question-tag": (193,),
    "past-perfect": (67,),
    "reported-speech": (200, 201, 203, 209),
    "perfect-continuous": (63, 68),
    "non-defining-relative": (181, 187),
    "future-continuous": (70,),
    "future-perfect": (71, 72),
    "third-conditional": (216,),
    "past-modal": (145,),
    "wish": (218, 219, 222, 223),
    "causative": (207,),
    "inversion": (225, 226, 227, 229, 231, 233, 234),
    "cleft": (204, 205),
    "participle-clause": (107, 213, 214),
}


def read_item_values(profile_path: Path) -> dict[str, list[float]]:
    """Return the value of the lowest level in each level cell, by item id."""
    with profile_path.open(encoding="utf-8-sig", newline="") as lines:
        return {
            row[0]: [
                VALUE_BY_LEVEL_NAME[min(level_names)]
                for cell in row[LEVEL_COLUMN_RANGE]
                if (level_names := LEVEL_PATTERN.findall(cell))
            ]
            for row in csv.reader(lines)
        }


def main() -> None:
    values_by_item_id = read_item_values(parse_arguments(__doc__).data_directory / PROFILE_PATH)
    mismatched_keys = []
    print("| pattern | value | level | cells |\n| --- | --- | --- | --- |")
    for pattern in PATTERNS:
        if not pattern.is_grammar:
            continue
        item_ids = ITEM_IDS_BY_PATTERN_KEY[pattern.key]
        values = [value for item_id in item_ids for value in values_by_item_id[str(item_id)]]
        value = round(mean(values), 1)
        print(f"| {pattern.key} | {value:.1f} | {CEFR.get_level(value).name} | {len(values)} |")
        if value != pattern.value:
            mismatched_keys.append(pattern.key)
    if mismatched_keys:
        raise SystemExit(f"syllabus.py has a different value for: {', '.join(mismatched_keys)}.")


if __name__ == "__main__":
    main()
