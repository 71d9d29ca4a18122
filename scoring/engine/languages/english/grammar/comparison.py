"""Finds comparatives and superlatives."""

from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import SentenceSyntax, make_match

KEY_BY_TAG = {
    "JJR": "comparative",
    "RBR": "comparative",
    "JJS": "superlative",
    "RBS": "superlative",
}
DEGREE_WORDS = make_word_set("least less more most")
# Without "than", these are rarely true comparatives: "two days later", "the upper floor".
LEXICALIZED_COMPARATIVES = make_word_set(
    "earlier elder former further inner later latter outer upper"
)
# Without "than", these word pairs compare nothing.
FIXED_EXPRESSIONS = frozenset(
    {
        *("no longer", "any longer", "had better", "'d better", "had best", "'d best"),
        *("at best", "at worst", "best wishes", "best regards", "sooner or", "'d sooner"),
    }
)
# In "get more done", "more" is the object and does not grade the participle.
UNGRADABLE_PARTICIPLES = make_word_set(
    "accomplished added built done finished left made planned said written"
)


def find_comparisons(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each comparative and each superlative."""
    if KEY_BY_TAG.keys().isdisjoint(syntax.tags) and "than" not in syntax.words:
        return
    for index, tag in enumerate(syntax.tags):
        if tag in KEY_BY_TAG and (token_indices := _find_comparison_indices(syntax, index)):
            yield make_match(KEY_BY_TAG[tag], token_indices)
        elif syntax.get_word(index + 1) == "than" and _is_mistagged_comparative(syntax, index):
            yield make_match("comparative", (index, index + 1))


def _is_mistagged_comparative(syntax: SentenceSyntax, index: int) -> bool:
    """Return whether the word at `index`, before "than", is a comparative despite its tag.

    This is true for "is quieter than", and false for "is other than" and "more water than".
    """
    word = syntax.words[index]
    follows_be = index > 0 and syntax.lemmas[index - 1] == "be"
    return follows_be and word.endswith("er") and word not in ("other", "rather")


def _find_comparison_indices(syntax: SentenceSyntax, index: int) -> tuple[int, ...]:
    """Return the token indices of the comparative or superlative at `index`, or `()`."""
    word = syntax.words[index]
    if word in DEGREE_WORDS:
        # Match "more useful", but not the quantifiers in "more people", "most of us" or "at least".
        is_graded = (
            syntax.get_tag(index + 1) in ("JJ", "RB", "VBN") and syntax.tags[index][0] == "R"
        )
        if not is_graded or syntax.get_word(index - 1) in ("at", "once"):
            return ()
        if syntax.words[index + 1] in UNGRADABLE_PARTICIPLES and syntax.tags[index + 1] == "VBN":
            return ()
        if word == "most" and syntax.get_word(index - 1) == "a":
            return ()
        return (index, index + 1, *_find_than_indices(syntax, index + 2))
    word_pairs = {f"{syntax.get_word(index - 1)} {word}", f"{word} {syntax.get_word(index + 1)}"}
    if "no sooner" in word_pairs:  # its "than" means "when"
        return ()
    than_indices = _find_than_indices(syntax, index + 1)
    if not than_indices and (word in LEXICALIZED_COMPARATIVES or word_pairs & FIXED_EXPRESSIONS):
        return ()
    return (index, *than_indices) if word.endswith(("er", "st", "worse")) else ()


def _find_than_indices(syntax: SentenceSyntax, index: int) -> tuple[int, ...]:
    """Return the indices of "than" at `index` or one token later ("a bigger house than ours")."""
    return tuple(
        candidate for candidate in (index, index + 1) if syntax.get_word(candidate) == "than"
    )
