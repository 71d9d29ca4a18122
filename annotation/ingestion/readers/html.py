"""Extracts paragraphs from HTML. The EPUB, FictionBook and Markdown readers also use it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText, TextBlock, join_text_blocks
from annotation.ingestion.limits import (
    MAX_BOOK_CHARACTER_COUNT,
    TOO_COMPLEX_MESSAGE,
    make_book_too_long_error,
)
from annotation.ingestion.readers.html_semantics import (
    get_apparatus_kind,
    is_gap,
    iter_list_markers,
)
from annotation.ingestion.readers.typography import GAP, format_superscript

MAX_TAG_COUNT = 300_000

# fmt: off
BLOCK_TAGS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr",
    "h1", "h2", "h3", "h4", "h5", "h6", "li", "main", "nav", "ol", "p", "pre", "section",
    "summary", "table", "td", "th", "tr", "ul",
}
NON_TEXT_TAGS = {
    "audio", "button", "canvas", "head", "iframe", "math", "noscript", "object", "rp", "rt",
    "script", "select", "style", "svg", "template", "textarea", "title", "video",
}
# fmt: on
HIDDEN_STYLE_PATTERN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
# The link that a wiki adds to each heading.
EDIT_LINK_PATTERN = re.compile(r" ?\[ ?(?:edit|править)\b[^\[\]]{0,30}\]", re.IGNORECASE)
# XHTML allows any tag to be self-closing, but an HTML parser reads <title/> as an unclosed tag.
SELF_CLOSING_TAG_PATTERN = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>")


class HtmlBlock(NamedTuple):
    """The text of a paragraph, heading, list item or table cell."""

    element: HtmlElement
    text: str
    link_character_count: int  # number of characters of `text` that are inside links
    list_marker: str = ""  # the number or letter that a browser displays before `text`

    @property
    def heading_level(self) -> int:
        return HEADING_LEVELS.get(self.element.tag, 0)


def parse_html(markup: str) -> HtmlElement:
    """Return the root element of `markup`, or raise `IngestionError` if it is too complex."""
    if markup.count("<") > MAX_TAG_COUNT:
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml ignores content after </body> or </html>, although browsers display it.
    source = re.sub(r"(?i)</(?:body|html)>", "", SELF_CLOSING_TAG_PATTERN.sub("", markup))
    root = etree.fromstring(source.encode(errors="replace") + b"<p>", parser)
    if parser.error_log.filter_from_fatals():  # A fatal error truncates the text.
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    if root is None:
        return parser.makeelement("html")
    # Without a <body> tag, lxml leaves the elements that HTML5 introduced inside <head>.
    for body in root.findall("body")[:1]:
        body[:0] = root.xpath("head/*[self::article or self::main or self::section]")
    return root


def get_meta_content(page: HtmlElement, name: str) -> str:
    """Return the content of the <meta> element called `name`, or "" if there is none."""
    return get_first_xpath_value(page, f"//meta[@name='{name}' or @property='{name}']/@content")


def get_first_xpath_value(page: HtmlElement, xpath: str) -> str:
    """Return the first result of `xpath` with whitespace collapsed, or "" if there is none."""
    return " ".join(next(iter(page.xpath(xpath)), "").split())


def join_blocks(blocks: Iterable[HtmlBlock]) -> ExtractedText:
    """Return a document of `blocks`, each preceded by its list marker."""
    return join_text_blocks(
        TextBlock(f"{block.list_marker} {block.text}".lstrip(), block.heading_level)
        for block in blocks
    )


def iter_blocks(root: HtmlElement) -> Iterator[HtmlBlock]:
    """Yield the non-empty blocks of visible text under `root`, in document order."""
    builder = _BlockBuilder(root)
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag in BLOCK_TAGS and (block := builder.finish_block()):
            yield block
        if event == "end":
            builder.close_element(element)
            builder.add_text(element.tail)
            continue
        builder.open_element(element)
        if _should_skip_element(element):
            walker.skip_subtree()
        else:
            builder.add_element_text(element)


class _BlockBuilder:
    """Collects the text of the current block while `iter_blocks` walks the tree."""

    def __init__(self, root: HtmlElement) -> None:
        self._open_blocks = [root]
        # For each open element, the kind of apparatus that it or an ancestor is.
        self._apparatus_kinds: list[ApparatusKind | None] = [None]
        self._markers_by_item: dict[HtmlElement, str] = {}
        self._list_marker = ""
        self._fragments: list[tuple[ApparatusKind | None, str]] = []
        self._character_count = self._link_character_count = 0
        self._link_depth = self._preformatted_depth = 0

    def open_element(self, element: HtmlElement) -> None:
        self._change_depth(element, 1)
        self._apparatus_kinds.append(self._apparatus_kinds[-1] or get_apparatus_kind(element))
        if element.tag in BLOCK_TAGS:
            self._open_blocks.append(element)
        if element.tag == "ol":
            self._markers_by_item.update(iter_list_markers(element))
        elif element.tag == "li":
            self._list_marker = self._markers_by_item.pop(element, "")

    def close_element(self, element: HtmlElement) -> None:
        self._change_depth(element, -1)
        self._apparatus_kinds.pop()
        if element.tag in BLOCK_TAGS:
            self._open_blocks.pop()
        if element.tag == "li":
            self._list_marker = ""

    def add_element_text(self, element: HtmlElement) -> None:
        """Add the text that `element` displays before its first child."""
        if element.tag == "br":
            self._fragments.append((self._apparatus_kinds[-1], "\n"))
        elif is_gap(element):
            self.add_text(GAP)
        elif element.tag == "sup":
            self.add_text(format_superscript(element.text or ""))
        else:
            self.add_text(element.text)

    def add_text(self, text: str | None) -> None:
        if not text:
            return
        length = len(text.strip())
        self._character_count += length
        if self._character_count > MAX_BOOK_CHARACTER_COUNT:
            raise make_book_too_long_error()
        if self._link_depth:
            self._link_character_count += length
        fragment = text if self._preformatted_depth else re.sub(r"\s+", " ", text)
        self._fragments.append((self._apparatus_kinds[-1], fragment))

    def finish_block(self) -> HtmlBlock | None:
        """Return the current block, or None if it is empty, and start a new one."""
        fragments, link_character_count = self._fragments, self._link_character_count
        self._fragments, self._link_character_count = [], 0
        text = re.sub(" +", " ", "".join(_iter_hinted_text(fragments)).strip())
        element = self._open_blocks[-1]
        if element.tag in HEADING_LEVELS or EDIT_LINK_PATTERN.fullmatch(text):
            text = EDIT_LINK_PATTERN.sub("", text)
        if not text:
            return None
        list_marker, self._list_marker = self._list_marker, ""
        if kind := self._apparatus_kinds[-1]:
            list_marker = mark_apparatus(list_marker, kind)
        return HtmlBlock(element, text, link_character_count, list_marker)

    def _change_depth(self, element: HtmlElement, change: int) -> None:
        if element.tag == "a" and "href" in element.attrib:
            self._link_depth += change
        elif element.tag == "pre":
            self._preformatted_depth += change


def _iter_hinted_text(fragments: Iterable[tuple[ApparatusKind | None, str]]) -> Iterator[str]:
    """Join consecutive `fragments` of one kind, and mark those that are apparatus."""
    for kind, group in groupby(fragments, key=itemgetter(0)):
        text = "".join(fragment for _, fragment in group)
        if kind is ApparatusKind.LINE_NUMBER:
            text = f" {text} "  # Only a style sheet separates it from the line.
        elif kind is ApparatusKind.NOTE_MARK:
            text = format_superscript(text)
        yield mark_apparatus(text, kind) if kind else text


def _should_skip_element(element: HtmlElement) -> bool:
    """Return whether `element` is non-text, hidden, an anchor link or a page marker."""
    if element.tag in NON_TEXT_TAGS or "hidden" in element.attrib:
        return True
    if element.tag == "a" and "#" in element.get("href", "") and element.text in ("↑", "↩", "¶"):
        return True
    return (
        element.get("epub:type") == "pagebreak"
        or "editsection" in element.get("class", "")
        or bool(HIDDEN_STYLE_PATTERN.search(element.get("style", "")))
    )
