"""Rewrites the Word markup that anydoc would misread or ignore as ordinary runs of text."""

import re
from collections.abc import Iterator

from lxml import etree

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.archives import Archive
from annotation.ingestion.readers.office.packages import Element, parse_part, replace_parts
from annotation.ingestion.readers.typography import GAP, format_superscript, format_underlined

TEXT_PART_PATTERN = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
CONTENTS_STYLE_PATTERN = re.compile(r"toc ?(?:\d|heading)", re.IGNORECASE)
DISABLED_VALUES = ("0", "false", "off", "none")
MAX_STYLE_DEPTH = 20  # ends the search in a cycle of `basedOn` references
XML_SPACE_ATTRIBUTE = "{http://www.w3.org/XML/1998/namespace}space"


class StyleSheet:
    """Resolves the formatting of a run through its character and paragraph styles."""

    def __init__(self, root: Element) -> None:
        self._styles = {_get_attribute(style, "styleId"): style for style in root.iter("{*}style")}

    def get_run_property(self, run: Element, name: str) -> str:
        """Return the value of the property `name`: "on" if it has none, and "" if it is unset."""
        paragraph = next(run.iterancestors("{*}p"), run)
        for source in (
            run,
            *self._iter_styles(_get_value(run, "{*}rPr/{*}rStyle")),
            *self._iter_styles(_get_value(paragraph, "{*}pPr/{*}pStyle")),
        ):
            if (element := source.find(f"{{*}}rPr/{{*}}{name}")) is not None:
                value = _get_attribute(element, "val") or "on"
                return "" if value in DISABLED_VALUES else value
        return ""

    def get_paragraph_style_name(self, paragraph: Element) -> str:
        style_id = _get_value(paragraph, "{*}pPr/{*}pStyle")
        return _get_value(self._styles.get(style_id, paragraph), "{*}name") or style_id

    def _iter_styles(self, style_id: str) -> Iterator[Element]:
        """Yield the style `style_id`, then the styles that it inherits from."""
        for _ in range(MAX_STYLE_DEPTH):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = _get_value(style, "{*}basedOn")


def simplify_docx(data: bytes) -> bytes:
    """Return the Word document `data` with its visible text, and no other, in ordinary runs."""
    archive = Archive(data, "Word")
    style_sheet = StyleSheet(parse_part(archive, "word/styles.xml"))
    roots = {
        name: parse_part(archive, name)
        for name in filter(TEXT_PART_PATTERN.fullmatch, archive.entry_names)
    }
    for root in roots.values():
        _unwrap_phonetic_guides(root)
        for hyphen in list(root.iter("{*}noBreakHyphen")):
            _replace_with_text(hyphen, "-")
        for run in list(root.iter("{*}r")):
            _apply_run_formatting(run, style_sheet)
        for paragraph in list(root.iter("{*}p")):
            if _is_contents_entry(paragraph, style_sheet):
                _mark_contents_entry(paragraph)
            _fill_tab_leaders(paragraph)
            _join_drop_cap(paragraph)
    return replace_parts(archive, roots)


def _unwrap_phonetic_guides(root: Element) -> None:
    """Replace each Phonetic Guide with the text under it."""
    for ruby in list(root.iter("{*}ruby")):
        _replace_with_text(ruby, "".join(t.text or "" for t in ruby.iterfind("{*}rubyBase//{*}t")))


def _apply_run_formatting(run: Element, style_sheet: StyleSheet) -> None:
    """Empty `run` if it is hidden. Otherwise write its superscript digits and gaps as text."""
    if style_sheet.get_run_property(run, "vanish"):
        run[:] = run.findall("{*}fldChar")  # A field with a missing delimiter would never end.
        return
    if style_sheet.get_run_property(run, "vertAlign") == "superscript":
        for text_element in run.iterfind("{*}t"):
            text_element.text = format_superscript(text_element.text or "")
    if style_sheet.get_run_property(run, "u"):
        for text_element in run.iterfind("{*}t"):
            text_element.text = format_underlined(text_element.text or "")
        for tab in run.findall("{*}tab"):
            _replace_with_text(tab, GAP)


def _fill_tab_leaders(paragraph: Element) -> None:
    """Write the tabs of `paragraph` as gaps if every tab stop has an underscore leader."""
    leaders = {_get_attribute(stop, "leader") for stop in paragraph.iterfind("{*}pPr/{*}tabs/*")}
    if leaders == {"underscore"}:
        for tab in paragraph.findall("{*}r/{*}tab"):
            _replace_with_text(tab, f" {GAP} ")


def _join_drop_cap(paragraph: Element) -> None:
    """Move a drop capital, which Word stores as a paragraph, to the start of the next one."""
    frame = paragraph.find("{*}pPr/{*}framePr")
    if frame is None or _get_attribute(frame, "dropCap") not in ("drop", "margin"):
        return
    if (next_paragraph := next(paragraph.itersiblings("{*}p"), None)) is not None:
        index = len(next_paragraph.findall("{*}pPr"))
        next_paragraph[index:index] = paragraph.xpath("*[local-name() != 'pPr']")


def _is_contents_entry(paragraph: Element, style_sheet: StyleSheet) -> bool:
    return bool(
        CONTENTS_STYLE_PATTERN.fullmatch(style_sheet.get_paragraph_style_name(paragraph))
    ) or any(
        _get_value(control, "{*}sdtPr/{*}docPartObj/{*}docPartGallery") == "Table of Contents"
        for control in paragraph.iterancestors("{*}sdt")
    )


def _mark_contents_entry(paragraph: Element) -> None:
    """Move the text of `paragraph` to one run with a hint, and remove its heading style."""
    elements = [
        element for run in paragraph.iter("{*}r") for element in run.iterchildren("{*}t", "{*}tab")
    ]
    text = "".join(element.text or " " for element in elements)
    for element in [*elements, *paragraph.findall("{*}pPr")]:
        element.getparent().remove(element)
    run = etree.SubElement(paragraph, _qualify_name(paragraph, "r"))
    _replace_with_text(etree.SubElement(run, run.tag), mark_apparatus(text, ApparatusKind.CONTENTS))


def _replace_with_text(element: Element, text: str) -> None:
    """Turn `element`, a child of a run, into a text element."""
    element.clear()
    element.tag = _qualify_name(element, "t")
    element.set(XML_SPACE_ATTRIBUTE, "preserve")
    element.text = text


def _get_value(parent: Element, path: str) -> str:
    """Return the `val` attribute of the element at `path`, or "" if there is none."""
    element = parent.find(path)
    return "" if element is None else _get_attribute(element, "val")


def _get_attribute(element: Element, name: str) -> str:
    return str(element.get(_qualify_name(element, name), ""))


def _qualify_name(element: Element, name: str) -> str:
    """Return `name` in the namespace of `element`, which differs in Strict Open XML."""
    return f"{element.tag.rpartition('}')[0]}}}{name}"
