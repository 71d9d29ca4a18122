"""The grammar and vocabulary patterns that reports highlight in Russian texts."""

from collections.abc import Iterator

from scoring.engine.core.document import Sentence
from scoring.engine.core.patterns import Match, Pattern
from scoring.engine.languages.russian.constructions import DependencyTree, has_morphology
from scoring.engine.languages.russian.word_frequency import get_token_level

RARE_LEVEL = 6
MIN_LONG_CHAIN_LENGTH = 4
CLAUSE_DELIMITERS = frozenset({",", ";", ":", "--", "(", ")"})
# After these, "бы" means "as if" or "at least".
NON_CONDITIONAL_PRECEDING_LEMMAS = frozenset({"как", "будто", "вроде", "хотя"})

PATTERNS = (
    Pattern("rare-word", "Rare word", "околица", is_grammar=False),
    Pattern(
        "participial",
        "Participial construction",
        "мальчик, читающий книгу",
        is_highlighted_by_default=True,
    ),
    Pattern("adverbial-participle", "Adverbial participle", "возвращаясь домой, он пел"),
    Pattern(
        "long-chain",
        "Long coordinating chain",
        "хлеб, сыр, молоко и чай",
        is_highlighted_by_default=True,
    ),
    Pattern("short-passive", "Short passive participle", "дом был построен"),
    Pattern("kotoryj-clause", "Relative clause with «который»", "дом, который мы купили"),
    Pattern("genitive-chain", "Chain of genitives", "решение проблем города"),
    Pattern("by-conditional", "Conditional with «бы»", "я бы помог"),
    Pattern("imperative-mood", "Imperative", "откройте окно"),
)


def find_patterns(sentence: Sentence) -> Iterator[Match]:
    """Yield each match of PATTERNS in `sentence`."""
    tree = DependencyTree(sentence)
    for word_index in tree.find_participial_constructions():
        yield Match("participial", _get_delimited_phrase(tree, word_index))
    for word_index in tree.find_adverbial_participles():
        yield Match("adverbial-participle", _get_delimited_phrase(tree, word_index))
    for chain in tree.find_coordinating_chains():
        if len(chain) >= MIN_LONG_CHAIN_LENGTH:
            yield Match("long-chain", tuple(chain))
    for noun_indices in tree.find_genitive_chains():
        yield Match("genitive-chain", tuple(sorted(noun_indices)))
    for index, token in enumerate(sentence.tokens):
        if get_token_level(token) == RARE_LEVEL:
            yield Match("rare-word", (index,), token.lemma)
        if has_morphology(token, "Variant=Short", "Voice=Pass"):
            yield Match("short-passive", (index,))
        if has_morphology(token, "Mood=Imp"):
            yield Match("imperative-mood", (index,))
        # In a sentence's first segment, "который" is interrogative, not relative.
        if token.lemma == "который" and _get_segment_range(tree, index).start > 0:
            yield Match("kotoryj-clause", (index,))
        if (
            token.lemma == "бы"
            and sentence.tokens[index - 1].lemma not in NON_CONDITIONAL_PRECEDING_LEMMAS
        ):
            yield Match("by-conditional", (index,))


def _get_delimited_phrase(tree: DependencyTree, head_index: int) -> tuple[int, ...]:
    """Return the subtree of `head_index`, limited to the tokens between the nearest delimiters.

    Russian punctuation marks phrase boundaries more reliably than the parser does.
    """
    segment = _get_segment_range(tree, head_index)
    return tuple(word_index for word_index in tree.get_subtree(head_index) if word_index in segment)


def _get_segment_range(tree: DependencyTree, word_index: int) -> range:
    """Return the token indices between the CLAUSE_DELIMITERS on either side of `word_index`."""
    delimiter_indices = [
        index for index, token in enumerate(tree.tokens) if token.text in CLAUSE_DELIMITERS
    ]
    start = max((index + 1 for index in delimiter_indices if index < word_index), default=0)
    return range(
        start,
        min((index for index in delimiter_indices if index > word_index), default=len(tree.tokens)),
    )
