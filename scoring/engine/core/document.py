"""The parsed form of a text, which parsers produce and features read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import accumulate, chain, repeat
from typing import NamedTuple

ROOT = -1  # the `head` of a sentence's root token
# The Universal Dependencies parts of speech of content words.
CONTENT_POS = frozenset({"NOUN", "VERB", "ADJ", "ADV"})

# Parsers disagree on token boundaries, so words are matched in the sentence's text instead.
WORD_PATTERN = re.compile(
    r"""
    (?:https?://|www\.)\S*[^\W_] | [\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
    | [^\W_]+
      (?:
        (?: ['&-]                            # didn't, R&D, well-known
          | (?<=\d)[.,:/](?=\d)              # 4.50, 1,000, 9:30
          | (?<=\b[^\W\d])\.(?=[^\W\d]\b)    # U.S., e.g.
          | (?<=\bPh)\.(?=D)
          | \.(?=(?:com|org|net|edu|gov|co|ac|uk)\b)    # bbc.co.uk
        ) [^\W_]+
      )*
    """,
    re.VERBOSE,
)
# Its `split` returns alternating separators and words, starting and ending with a separator.
WORD_SPLIT_PATTERN = re.compile(f"({WORD_PATTERN.pattern})", re.VERBOSE)


class Token(NamedTuple):
    text: str
    lemma: str
    pos: str  # Universal Dependencies part of speech, such as NOUN
    tag: str  # Penn Treebank tag, such as NNS; English only
    head: int  # index in the sentence, or ROOT
    relation: str  # Universal Dependencies relation, such as nsubj:pass
    entity: str  # OntoNotes type of the enclosing named entity, or ""; see Parser.parse_texts
    space_after: bool
    morphology: frozenset[str] = frozenset()  # Universal features, such as Case=Gen; Russian only


class Phrase(NamedTuple):
    """A node of a phrase tree. A child is a smaller phrase, or the index of a token."""

    label: str  # Penn Treebank phrase tag, such as NP
    children: tuple[Phrase | int, ...]

    def iter_phrases(self) -> Iterator[tuple[Phrase, int]]:
        """Yield this phrase and each descendant with its depth. This phrase has depth 1."""
        stack = [(self, 1)]
        while stack:
            phrase, depth = stack.pop()
            yield phrase, depth
            stack.extend(
                (child, depth + 1) for child in phrase.children if isinstance(child, Phrase)
            )


class Word(NamedTuple):
    """An orthographic word, which may span several tokens: "didn't" and "well-known" are one."""

    text: str
    tokens: tuple[Token, ...]


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[Token, ...]
    # A factory defers building the tree, which can be slow, until `tree` is first read.
    tree_or_factory: Phrase | Callable[[], Phrase] = field(compare=False, repr=False)

    @cached_property
    def tree(self) -> Phrase:
        """The root phrase, without a ROOT node above it. It is flat in Russian."""
        if isinstance(self.tree_or_factory, Phrase):
            return self.tree_or_factory
        return self.tree_or_factory()

    @cached_property
    def text(self) -> str:
        return "".join(self._spaced_token_texts).rstrip()

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The words, each with the tokens that overlap it.

        This is a hot path, so it uses `map` instead of a Python loop per word.
        """
        segments = WORD_SPLIT_PATTERN.split(self.text)
        segment_ends = list(accumulate(map(len, segments)))
        word_starts, word_ends = segment_ends[:-1:2], segment_ends[1::2]
        token_ends = list(accumulate(map(len, self._spaced_token_texts)))
        start_indices = map(bisect_right, repeat(token_ends), word_starts)
        stop_indices = map(bisect_left, repeat([0, *token_ends]), word_ends)
        token_slices = map(slice, start_indices, stop_indices, strict=True)
        word_tokens = map(self.tokens.__getitem__, token_slices)
        return tuple(map(Word, segments[1::2], word_tokens, strict=True))

    @cached_property
    def _spaced_token_texts(self) -> list[str]:
        return [token.text + " " if token.space_after else token.text for token in self.tokens]


@dataclass(frozen=True)
class Document:
    sentences: tuple[Sentence, ...]  # each has at least one word

    @cached_property
    def tokens(self) -> list[Token]:
        return list(chain.from_iterable(sentence.tokens for sentence in self.sentences))

    @cached_property
    def words(self) -> list[Word]:
        return list(chain.from_iterable(sentence.words for sentence in self.sentences))

    @cached_property
    def lowercase_words(self) -> list[str]:
        """Each word in lower case."""
        return [word.text.lower() for word in self.words]

    @property
    def deduplicated(self) -> Document:
        """The document without repeated sentences, which add no evidence of its difficulty."""
        return self._deduplicated_copy or self

    @cached_property
    def _deduplicated_copy(self) -> Document | None:
        """A copy without repeated sentences, or None if there are no repeats.

        Caching `self` instead of None would create a reference cycle.
        """
        sentences_by_text = {sentence.text: sentence for sentence in self.sentences}
        if len(sentences_by_text) == len(self.sentences):
            return None
        return Document(tuple(sentences_by_text.values()))


def memoize_on_instance[Parsed: (Sentence, Document), Result](
    compute_result: Callable[[Parsed], Result],
) -> Callable[[Parsed], Result]:
    """Cache the result of `compute_result` on its Sentence or Document argument.

    Feature extraction and `spans.build_span_index` can then share one computation.
    """
    key = f"{compute_result.__module__}.{compute_result.__name__}"

    @wraps(compute_result)
    def get_cached_result(parsed: Parsed) -> Result:
        attributes = vars(parsed)
        if key not in attributes:
            attributes[key] = compute_result(parsed)
        result: Result = attributes[key]
        return result

    return get_cached_result
