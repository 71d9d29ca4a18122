"""Rewrites the RTF markup that anydoc would misread or ignore as ordinary text."""

import re
from collections.abc import Iterator

from annotation.ingestion.readers.typography import GAP, format_superscript

TOKEN_PATTERN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<parameter>-?\d+)? ?|"
    rb"(?P<text>(?:\\'\w\w|\\[^*a-zA-Z]|[^\\{}]+)++)|\\\*|[{}]"
)
# The character property that each control word sets, unless its parameter is 0.
PROPERTY_BY_WORD = {
    b"v": "hidden",
    b"deleted": "deleted",
    b"ul": "underlined",
    b"super": "superscript",
}
PROPERTIES_BY_RESETTING_WORD = {
    b"plain": set(PROPERTY_BY_WORD.values()),
    b"ulnone": {"underlined"},
    b"nosupersub": {"superscript"},
}
CHARACTER_WORD_PATTERN = re.compile(rb"u|tab|[lr](?:dbl)?quote|e[mn]dash|bullet")


def simplify_rtf(data: bytes) -> bytes:
    """Return `data` without hidden or deleted text, and with gaps and superscripts as text."""
    output = bytearray()
    for token, properties in _iter_tokens(data):
        is_text = token["text"] or CHARACTER_WORD_PATTERN.fullmatch(token["word"] or b"")
        if is_text and properties & {"hidden", "deleted"}:
            output += b"{}"  # ends the preceding control word
        elif token["word"] == b"tab" and "underlined" in properties:
            output += b"{%b}" % GAP.encode()
        elif "superscript" in properties and (token["text"] or b"").strip().isdigit():
            digits = format_superscript(token["text"].strip().decode())
            output += rb"{\uc0%b}" % b"".join(rb"\u%d " % ord(digit) for digit in digits)
        else:
            output += token[0]
    return bytes(output)


def _iter_tokens(data: bytes) -> Iterator[tuple[re.Match[bytes], frozenset[str]]]:
    """Yield each token of `data` with the character properties that apply to it."""
    properties: frozenset[str] = frozenset()
    outer_properties = []
    for token in TOKEN_PATTERN.finditer(data):
        if token[0] == b"{":
            outer_properties.append(properties)
        elif token[0] == b"}" and outer_properties:
            properties = outer_properties.pop()
        elif name := PROPERTY_BY_WORD.get(token["word"]):
            properties = properties - {name} if token["parameter"] == b"0" else properties | {name}
        elif names := PROPERTIES_BY_RESETTING_WORD.get(token["word"]):
            properties -= names
        yield token, properties
