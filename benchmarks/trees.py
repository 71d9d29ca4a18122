"""Compares phrase trees projected from dependencies with the Stanford parser's, on OneStopEnglish.

    python -m benchmarks.trees DATA

The Stanford trees were made from copies of the texts that lack apostrophes, quotes and dashes. Each
text is therefore parsed twice: as the trees' leaves, one tree per line, which isolates parser
differences, and as the original text, which is Levelshelf's real input.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import correlation
from zipfile import ZipFile

from benchmarks.arguments import parse_arguments
from scoring.engine.core.features import FeatureValues
from scoring.engine.core.parser import Parser
from scoring.engine.languages.english.features.syntax import compute_tree_features
from scoring.engine.languages.english.parsers.treebank import read_tree
from scoring.engine.parser_loading import load_parser

# The minimum correlation with the Stanford trees for each feature.
TARGET_CORRELATIONS = {
    "average_depth": 0.90,
    "phrases_per_sentence": 0.90,
    **{f"phrase_{tag}": 0.90 for tag in ("NP", "VP", "PP", "S", "SBAR")},
    **{f"phrase_{tag}": 0.80 for tag in ("ADJP", "ADVP")},
    "max_depth": None,
}
LEAF_PATTERN = re.compile(r" ([^ ()]+)\)")
BRACKET_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
TOKENISER_SPACE_PATTERN = re.compile(r" (?=[,.:;?!%)\]])|(?<=[(\[$]) ")


def read_stanford_trees(data_directory: Path) -> dict[str, list[str]]:
    """Return the bracketed trees of each text, by text id."""
    with ZipFile(data_directory / "english" / "onestopenglish-corenlp-trees.zip") as archive:
        return {
            re.sub(r"[^a-z0-9]+", "-", name.lower().removesuffix(".parsed.txt")): (
                archive.read(name).decode().splitlines()
            )
            for name in archive.namelist()
            if name.endswith(".parsed.txt")
        }


def join_tree_leaves(trees: Sequence[str]) -> str:
    """Return the detokenised leaves of `trees`, one tree per line."""
    lines = (
        " ".join(BRACKET_ESCAPES.get(word, word) for word in LEAF_PATTERN.findall(tree))
        for tree in trees
    )
    return TOKENISER_SPACE_PATTERN.sub("", "\n".join(lines))


def measure_tree_features(parser: Parser, texts: Sequence[str]) -> list[FeatureValues]:
    documents = parser.parse_texts(texts, include_entities=False)
    return [
        compute_tree_features([sentence.tree for sentence in document.sentences])
        for document in documents
    ]


def main() -> None:
    options = parse_arguments(__doc__)
    parser = load_parser(options.parser, options.models_directory)
    with (options.data_directory / "english" / "onestopenglish.jsonl").open(
        encoding="utf-8"
    ) as lines:
        records = [json.loads(line) for line in lines]
    trees_by_id = read_stanford_trees(options.data_directory)
    trees = [trees_by_id[record["id"]] for record in records]

    stanford_features = [
        compute_tree_features([read_tree(tree) for tree in text_trees]) for text_trees in trees
    ]
    features_by_input = {
        "tree leaves": measure_tree_features(
            parser, [join_tree_leaves(text_trees) for text_trees in trees]
        ),
        "original text": measure_tree_features(parser, [record["text"] for record in records]),
    }
    # The projection rules were developed on the even-indexed groups, so hold out the odd ones.
    held_out_groups = set(sorted({record["group"] for record in records})[1::2])
    indices_by_subset = {
        "held out": [
            index for index, record in enumerate(records) if record["group"] in held_out_groups
        ],
        "all": list(range(len(records))),
    }

    columns = [
        (input_name, subset) for input_name in features_by_input for subset in indices_by_subset
    ]
    headings = [
        f"{input_name}, {subset} ({len(indices_by_subset[subset])})"
        for input_name, subset in columns
    ]
    print("| feature | target |", " | ".join(headings), "|")
    print("| --- " * (len(columns) + 2) + "|")
    for key, target in TARGET_CORRELATIONS.items():
        correlations = (
            correlation(
                [stanford_features[index][key] for index in indices_by_subset[subset]],
                [features_by_input[input_name][index][key] for index in indices_by_subset[subset]],
            )
            for input_name, subset in columns
        )
        cells = [
            key,
            f"{target:.2f}" if target else "none",
            *(f"{value:.3f}" for value in correlations),
        ]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
