"""The Russian readability paper's syntactic features, adapted to Universal Dependencies.

The paper used the ETAP-3 parser.
"""

from collections.abc import Iterable
from functools import partial

from scoring.engine.core.document import ROOT, Document
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.languages.russian.constructions import DependencyTree

MODIFIER_RELATIONS = frozenset({"amod", "det", "nmod", "nummod", "appos", "acl"})
# A dependent with one of these relations is not part of its head's clause.
COORDINATION_RELATIONS = frozenset({"conj", "cc", "parataxis"})

_make_feature = partial(Feature, family=FeatureFamily.SYNTAX, depends_on_parser=True)

FEATURES = (
    _make_feature("ru_leaves", "Words without dependents per sentence (leaves number)"),
    _make_feature("ru_paths", "Words with dependents per sentence (path number)"),
    _make_feature("ru_average_path", "Words per leaf (average path)"),
    _make_feature("ru_longest_path", "Tree depth (longest path)"),
    _make_feature("ru_noun_modifiers", "Modifiers per noun (nouns dep)"),
    _make_feature("ru_participials", "Participial constructions per sentence (prich rate)"),
    _make_feature("ru_chains", "Coordinating chains per sentence (sochin number)"),
    _make_feature("ru_chain_length", "Members per coordinating chain (sochin length)"),
    _make_feature("ru_adverbial_participles", "Adverbial participles per sentence"),
    _make_feature("ru_subordinate_clauses", "Subordinate clauses per sentence"),
    _make_feature("ru_verb_dependents", "Dependents per verb"),
)


def compute_features(document: Document) -> FeatureValues:
    trees = [tree for tree in map(DependencyTree, document.sentences) if tree.word_indices]
    chains_by_sentence = [tree.find_coordinating_chains() for tree in trees]
    return {
        "ru_leaves": _compute_mean(map(_count_leaves, trees)),
        "ru_paths": _compute_mean(len(tree.word_indices) - _count_leaves(tree) for tree in trees),
        "ru_average_path": _compute_mean(
            len(tree.word_indices) / _count_leaves(tree) for tree in trees
        ),
        "ru_longest_path": _compute_mean(len(list(tree.iter_depth_levels(ROOT))) for tree in trees),
        "ru_noun_modifiers": _compute_mean(
            len(tree.find_dependents(index, MODIFIER_RELATIONS))
            for tree in trees
            for index in tree.word_indices
            if tree.tokens[index].pos == "NOUN"
        ),
        "ru_participials": _compute_mean(
            len(tree.find_participial_constructions()) for tree in trees
        ),
        "ru_chains": _compute_mean(map(len, chains_by_sentence)),
        "ru_chain_length": _compute_mean(
            len(chain) for sentence_chains in chains_by_sentence for chain in sentence_chains
        ),
        "ru_adverbial_participles": _compute_mean(
            len(tree.find_adverbial_participles()) for tree in trees
        ),
        "ru_subordinate_clauses": _compute_mean(
            len(tree.find_subordinate_clauses()) for tree in trees
        ),
        "ru_verb_dependents": _compute_mean(
            len(tree.children[index]) - len(tree.find_dependents(index, COORDINATION_RELATIONS))
            for tree in trees
            for index in tree.word_indices
            if tree.tokens[index].pos == "VERB"
        ),
    }


def _count_leaves(tree: DependencyTree) -> int:
    return sum(not tree.children[index] for index in tree.word_indices)


def _compute_mean(values: Iterable[float]) -> float:
    value_list = list(values)
    return compute_ratio(sum(value_list), len(value_list))
