"""Interprets the attributes of HTML elements: apparatus, list numbering and gaps."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.readers.typography import GAP_WHITESPACE_PATTERN, format_list_marker

# The values of `epub:type`, and of `role` without its "doc-" prefix.
APPARATUS_KINDS_BY_ROLE = {
    role: kind
    for roles, kind in [
        ("noteref", ApparatusKind.NOTE_MARK),
        ("footnote footnotes endnote endnotes rearnote rearnotes", ApparatusKind.NOTES),
        ("toc", ApparatusKind.CONTENTS),
        ("bibliography", ApparatusKind.REFERENCES),
        ("copyright-page colophon imprint", ApparatusKind.LICENCE),
    ]
    for role in roles.split()
}
NOTE_MARK_PATTERN = re.compile(r"\[[^\[\]]{1,20}\]|[\d*†]{1,4}")
LINE_NUMBER_CLASS_PATTERN = re.compile(r"\b(?:l|line|verse)[-_]?(?:n|no|num|number)\b", re.I)
LIST_STYLE_PATTERN = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)")
LIST_TYPES_BY_STYLE = {
    "none": "",
    "decimal": "1",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
UNDERLINE_STYLE_PATTERN = re.compile(r"underline|border-bottom")


def get_apparatus_kind(element: HtmlElement) -> ApparatusKind | None:
    """Return the kind of apparatus that the markup of `element` identifies, if any."""
    if not element.attrib and element.tag != "sup":
        return None
    for role in f"{element.get('epub:type', '')} {element.get('role', '')}".split():
        if kind := APPARATUS_KINDS_BY_ROLE.get(role.removeprefix("doc-")):
            return kind
    if element.tag == "sup" and len(element) == 1 and element[0].tag in ("a", "i", "sup"):
        is_note_mark = NOTE_MARK_PATTERN.fullmatch(element.text_content().strip())
        return ApparatusKind.NOTE_MARK if is_note_mark else None
    is_number = len(element) == 0 and (element.text or "").strip().isdecimal()
    if is_number and LINE_NUMBER_CLASS_PATTERN.search(element.get("class", "")):
        return ApparatusKind.LINE_NUMBER
    return None


def iter_list_markers(ordered_list: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """Yield each item of `ordered_list` with the marker that a browser displays for it."""
    list_type = ordered_list.get("type") or "1"
    if style := LIST_STYLE_PATTERN.search(ordered_list.get("style", "")):
        list_type = LIST_TYPES_BY_STYLE.get(style[1], list_type)
    items = ordered_list.findall("li") if list_type else []
    step = -1 if "reversed" in ordered_list.attrib else 1
    number = _get_number(ordered_list, "start", default=1 if step == 1 else len(items))
    for item in items:
        number = _get_number(item, "value", default=number)
        yield item, format_list_marker(number, list_type)
        number += step


def is_gap(element: HtmlElement) -> bool:
    """Return whether `element` is a text box or an underlined space within a line of text."""
    if element.tag == "input":
        is_in_text = next(element.iterancestors("p", "li", "td"), None) is not None
        return is_in_text and element.get("type", "text") == "text"
    if element.tag not in ("u", "span") or len(element) or (element.text or "").strip():
        return False
    style = element.get("style", "")
    is_underlined = element.tag == "u" or UNDERLINE_STYLE_PATTERN.search(style)
    return bool(
        is_underlined and ("width" in style or GAP_WHITESPACE_PATTERN.match(element.text or ""))
    )


def _get_number(element: HtmlElement, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if re.fullmatch(r"-?\d{1,9}", value) else default
