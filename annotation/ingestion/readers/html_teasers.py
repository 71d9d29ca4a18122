"""Finds the boxes of links to other stories that follow the article on a web page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lxml.html import HtmlElement

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.readers.html import HtmlBlock, iter_blocks

BOX_TAGS = ("div", "section", "ul")
MIN_BODY_TEXT_RATIO = 0.7
MIN_TEASER_LINK_RATIO = 0.2
MAX_TEASER_LENGTH = 250
MIN_SUMMARY_COUNT = 2
# The preceding element, if it is a heading that links to another page.
LINKED_HEADLINE_XPATH = (
    "preceding-sibling::*[1]/descendant-or-self::*[self::h2 or self::h3 or self::h4]"
    "[(a | parent::a)[@href and not(starts-with(@href, '#'))]]"
)


def mark_teasers(blocks: Sequence[HtmlBlock]) -> list[HtmlBlock]:
    """Return `blocks`, with a hint on each that advertises another story after the article."""
    teaser_indexes = {*_iter_link_box_indexes(blocks), *_find_final_summary_indexes(blocks)}
    return [
        block._replace(text=mark_apparatus(block.text, ApparatusKind.TEASERS))
        if index in teaser_indexes
        else block
        for index, block in enumerate(blocks)
    ]


def _iter_link_box_indexes(blocks: Sequence[HtmlBlock]) -> Iterator[int]:
    """Yield the index of each block that is in a box of links after the article's body."""
    body = _find_article_body(blocks)
    body_ancestors = set(body.iterancestors())
    indexes_by_box = defaultdict(list)
    for index, block in reversed(list(enumerate(blocks))):
        # A box is the outermost element that does not contain the body.
        boxes = [
            element
            for element in (block.element, *block.element.iterancestors())
            if element not in body_ancestors
        ]
        if body in boxes:
            break
        if boxes:
            indexes_by_box[boxes[-1]].append(index)
    for box, indexes in indexes_by_box.items():
        if all(len(blocks[index].text) <= MAX_TEASER_LENGTH for index in indexes) and (
            _is_link_box(box)
        ):
            yield from indexes


def _find_final_summary_indexes(blocks: Sequence[HtmlBlock]) -> range:
    """Return the indexes of the final summaries under linked headlines, with their heading.

    If they are most of the text, they are the article: a list of recommendations, for example.
    """
    start = len(blocks)
    while start and _is_summary(blocks[start - 1]):
        start -= 1
    lengths = [len(block.text) for block in blocks]
    if len(blocks) - start < MIN_SUMMARY_COUNT or sum(lengths[start:]) >= sum(lengths[:start]):
        return range(0)
    return range(start - bool(blocks[start - 1].heading_level), len(blocks))


def _is_summary(block: HtmlBlock) -> bool:
    return len(block.text) <= MAX_TEASER_LENGTH and bool(block.element.xpath(LINKED_HEADLINE_XPATH))


def _find_article_body(blocks: Sequence[HtmlBlock]) -> HtmlElement:
    """Return the innermost container that holds `MIN_BODY_TEXT_RATIO` of the text of `blocks`."""
    lengths: Counter[HtmlElement] = Counter()
    for block in blocks:
        for ancestor in block.element.iterancestors():
            lengths[ancestor] += len(block.text)
    min_length = MIN_BODY_TEXT_RATIO * max(lengths.values())
    containers = [element for element, length in lengths.items() if length >= min_length]
    return max(containers, key=lambda element: len(list(element.iterancestors())))


def _is_link_box(box: HtmlElement) -> bool:
    """Return whether `box` is a container of links, or only of headings for a script to fill."""
    if box.tag not in BOX_TAGS:
        return False
    box_blocks = list(iter_blocks(box))
    link_character_count = sum(block.link_character_count for block in box_blocks)
    character_count = sum(len(block.text) for block in box_blocks)
    linked_heading_count = sum(
        bool(block.heading_level and block.link_character_count) for block in box_blocks
    )
    return (
        link_character_count >= MIN_TEASER_LINK_RATIO * character_count
        or linked_heading_count > 1
        or (all(block.heading_level for block in box_blocks) and _precedes_links(box))
    )


def _precedes_links(box: HtmlElement) -> bool:
    return bool(box.xpath("count(following-sibling::*[1]//a[@href]) > 1"))
