"""The `Constituent` type and the list operations used to build phrase trees."""

from collections.abc import Iterable
from typing import NamedTuple

from scoring.engine.core.document import Phrase
from scoring.engine.languages.english.parsers.dependencies import DependencyNode

type PhraseChildren = list[Phrase | int]

COORDINATION_LABELS = frozenset({"hyphen", "cc", "conj", "punct"})


class Constituent(NamedTuple):
    """A dependency node, with the phrases or token indices built for its subtree."""

    node: DependencyNode
    items: PhraseChildren

    @property
    def phrase_tag(self) -> str:
        """The phrase tag if the constituent is exactly one phrase, otherwise ""."""
        first_item = self.items[0]
        return first_item.label if len(self.items) == 1 and isinstance(first_item, Phrase) else ""

    @property
    def unwrapped_items(self) -> PhraseChildren:
        """The children of the constituent's single phrase, otherwise `items`."""
        first_item = self.items[0]
        return (
            list(first_item.children)
            if self.phrase_tag and isinstance(first_item, Phrase)
            else self.items
        )

    @property
    def is_flat(self) -> bool:
        """Whether the constituent is one word, or coordinated words such as "salt and pepper"."""
        return all(child.label in COORDINATION_LABELS for child in self.node.children) and all(
            isinstance(item, int) for item in self.unwrapped_items
        )


def wrap_in_phrase(phrase_tag: str, items: PhraseChildren) -> PhraseChildren:
    return [Phrase(phrase_tag, tuple(items))]


def flatten_constituents(constituents: Iterable[Constituent]) -> PhraseChildren:
    return [item for constituent in constituents for item in constituent.items]


def split_before_label(
    constituents: list[Constituent], *labels: str
) -> tuple[list[Constituent], list[Constituent]]:
    """Split `constituents` before the first one with a dependency label in `labels`.

    Commas and semicolons directly before that constituent go in the second list.
    """
    for index, constituent in enumerate(constituents):
        if constituent.node.label in labels:
            while index and constituents[index - 1].node.word in (",", ";"):
                index -= 1
            return constituents[:index], constituents[index:]
    return constituents, []


def split_after_label(
    constituents: list[Constituent], labels: frozenset[str]
) -> tuple[list[Constituent], list[Constituent]]:
    """Split `constituents` after the last one with a dependency label in `labels`."""
    end = len(constituents)
    while end and constituents[end - 1].node.label not in labels:
        end -= 1
    return constituents[:end], constituents[end:]


def group_parentheticals(constituents: list[Constituent]) -> list[Constituent]:
    """Replace each pair of parentheses and its contents with one PRN constituent."""
    grouped: list[Constituent] = []
    open_parenthesis_indices: list[int] = []
    for constituent in constituents:
        if constituent.node.word == "(":
            open_parenthesis_indices.append(len(grouped))
        grouped.append(constituent)
        if constituent.node.word == ")" and open_parenthesis_indices:
            start = open_parenthesis_indices.pop()
            parenthetical_node = DependencyNode(
                constituent.node.index, word="", tag="", label="appos"
            )
            grouped[start:] = [
                Constituent(
                    parenthetical_node, wrap_in_phrase("PRN", flatten_constituents(grouped[start:]))
                )
            ]
    return grouped
