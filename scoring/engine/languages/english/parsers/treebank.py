"""Parses a bracketed Penn Treebank tree into the conventions of `build_constituency_tree`."""

import re

from scoring.engine.core.document import Phrase

BRACKET_PATTERN = re.compile(r"\((?P<word_tag>[^\s()]+) [^()]+\)|\((?P<phrase_tag>[^\s()]*)|\)")
FUNCTION_TAG_PATTERN = re.compile(r"[-=].*")
# These nodes are replaced by their children. Only some treebanks annotate NML and NX.
OMITTED_PHRASE_TAGS = frozenset({"", "ROOT", "TOP", "NML", "NX"})


def read_tree(bracketed_tree: str) -> Phrase:
    """Return the root phrase of `bracketed_tree`. Its leaves are zero-based token indices."""
    root_items: list[Phrase | int] = []
    open_phrases = [("", root_items)]
    token_index = 0
    for match in BRACKET_PATTERN.finditer(bracketed_tree):
        if match["word_tag"]:
            open_phrases[-1][1].append(token_index)
            token_index += 1
        elif match["phrase_tag"] is not None:
            open_phrases.append((FUNCTION_TAG_PATTERN.sub("", match["phrase_tag"]), []))
        else:
            phrase_tag, children = open_phrases.pop()
            if phrase_tag not in OMITTED_PHRASE_TAGS:
                children = [Phrase(phrase_tag, tuple(children))]
            open_phrases[-1][1].extend(children)
    return get_root_phrase(root_items)


def get_root_phrase(items: list[Phrase | int]) -> Phrase:
    """Return the single phrase in `items`, or else a FRAG phrase that contains `items`."""
    first_item = items[0]
    return (
        first_item
        if len(items) == 1 and isinstance(first_item, Phrase)
        else Phrase("FRAG", tuple(items))
    )
