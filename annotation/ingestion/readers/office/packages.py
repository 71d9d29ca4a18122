"""Helpers for rewriting the XML parts of a ZIP-based document."""

from collections.abc import Mapping

from lxml import etree

from annotation.ingestion.archives import Archive, build_zip
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import TOO_COMPLEX_MESSAGE
from annotation.ingestion.readers.safe_xml import CORRUPT_FILE_MESSAGE

type Element = etree._Element


def parse_part(archive: Archive, name: str) -> Element:
    """Return the root of the part `name`, or an empty element if `archive` has no such part."""
    if name not in archive.entry_names:
        return etree.Element("missing")
    try:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(archive.read_entry(name), parser)
    except etree.XMLSyntaxError as error:
        is_over_limit = "XML_PARSE_HUGE" in str(error)
        raise IngestionError(
            TOO_COMPLEX_MESSAGE if is_over_limit else CORRUPT_FILE_MESSAGE
        ) from error


def replace_parts(archive: Archive, roots: Mapping[str, Element]) -> bytes:
    """Return a ZIP of `archive` in which each part named in `roots` has that tree."""
    return build_zip(
        (
            name,
            etree.tostring(roots[name], encoding="utf-8")
            if name in roots
            else archive.read_entry(name),
        )
        for name in archive.entry_names
    )
