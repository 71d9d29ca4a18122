"""Tests for dependency tree repair, and for the conversion of random trees."""

from random import Random

from scoring.engine.core.document import ROOT
from scoring.engine.languages.english.parsers.constituency import build_constituency_tree
from scoring.engine.languages.english.parsers.dependencies import merge_roots, projectivize_heads
from scoring.engine.languages.english.parsers.pos_tags import POS_BY_TAG
from scoring.engine.languages.english.parsers.ud_conversion import (
    UD_RELATION_BY_LABEL,
    to_universal_dependencies,
)
from tests.scoring.engine.languages.english.parsers.trees import get_leaves, is_tree

WORDS = ["is", "dog", "-", ",", "(", ")", ":", "%", "never", "because", "of", "there"]
UNMAPPED_LABELS = "nsubj aux cc conj ccomp advmod amod compound det mark punct expl"
LABELS = [*UD_RELATION_BY_LABEL, *UNMAPPED_LABELS.split()]


def generate_random_heads(rng, token_count):
    """Return the head indices of a random dependency tree with `token_count` tokens."""
    order = rng.sample(range(token_count), token_count)
    heads = [ROOT] * token_count
    for position, index in enumerate(order[1:], 1):
        heads[index] = rng.choice(order[:position])
    return heads


def test_projectivize_heads_lifts_only_crossing_arc():
    # "A man came who sang": the arc to the relative clause crosses the main verb.
    assert projectivize_heads([1, 2, ROOT, 4, 1]) == [1, 2, ROOT, 4, 2]


def test_merge_roots_selects_root_with_most_dependents():
    assert merge_roots([0, 2, 2, 2, 9]) == [2, 2, ROOT, 2, 2]


def test_conversions_return_well_formed_trees_for_random_parses():
    rng = Random(0)
    for _ in range(3_000):
        token_count = rng.randint(1, 12)
        words, tags, labels, spaces = (
            rng.choices(population, k=token_count)
            for population in (WORDS, list(POS_BY_TAG), LABELS, [True, False])
        )
        heads = generate_random_heads(rng, token_count)
        tree = build_constituency_tree(words, tags, labels, heads, spaces)
        assert get_leaves(tree) == list(range(token_count))
        assert is_tree(to_universal_dependencies(words, tags, labels, heads)[0])
