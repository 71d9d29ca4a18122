"""Empties the hidden slides of a presentation, which anydoc would read."""

import re

from annotation.ingestion.archives import Archive
from annotation.ingestion.readers.office.packages import parse_part, replace_parts

HIDDEN_SLIDE_PATTERN = re.compile(rb"""<(?:\w+:)?sld\s[^<>]*\bshow=["'](?:0|false)\b""")


def simplify_pptx(data: bytes) -> bytes:
    """Return the presentation `data` without the shapes of its hidden slides."""
    archive = Archive(data, "PowerPoint")
    hidden_slides = {
        name: parse_part(archive, name)
        for name in archive.entry_names
        if HIDDEN_SLIDE_PATTERN.search(archive.read_entry(name))
    }
    for slide in hidden_slides.values():
        for shape_tree in slide.findall(".//{*}spTree"):
            shape_tree.clear()
    return replace_parts(archive, hidden_slides) if hidden_slides else data
