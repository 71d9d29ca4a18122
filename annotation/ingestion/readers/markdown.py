"""Extracts plain text from Markdown."""

import re

from markdown_it import MarkdownIt

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.limits import TOO_COMPLEX_MESSAGE, check_book_length
from annotation.ingestion.readers.html import iter_blocks, join_blocks, parse_html
from annotation.ingestion.text.decoding import decode_bytes

MARKUP_CHARACTERS = "*_[<>`|~&\\\n"
MAX_MARKUP_CHARACTER_COUNT = 150_000
# The parser discards the rest of a document at this depth. A list uses two levels.
MAX_NESTING_LEVEL = 100
FRONT_MATTER_PATTERN = re.compile(
    r"\s*--- *\n((?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ \t#-]).*\n|\n)*?)(?:---|\.\.\.) *(?:\n|\Z)"
)
METADATA_FIELD_PATTERN = re.compile(r"^(title|author):(.*)", re.MULTILINE)

# Line breaks are preserved for `unwrap_lines`, as in plain text. An indented paragraph is not
# parsed as code.
RENDERER = MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_NESTING_LEVEL})
RENDERER.enable(["table", "strikethrough"])
RENDERER.disable("code")
# URLs are not rendered: they are not text, and repeated references to one long URL would make the
# output arbitrarily large.
for rule in ("link_open", "link_close", "image"):
    RENDERER.add_render_rule(rule, lambda *_: "")


def read_markdown(data: bytes) -> ExtractedText:
    """Extract the text of the Markdown in `data`, and the title and author of its front matter."""
    source = re.sub("\r{0,2}\n|\r", "\n", decode_bytes(data).replace("\0", ""))
    check_book_length(source)
    if sum(source.count(character) for character in MARKUP_CHARACTERS) > MAX_MARKUP_CHARACTER_COUNT:
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    metadata = {}
    if front_matter := FRONT_MATTER_PATTERN.match(source):
        metadata = {
            name: value.strip(" \"'[]")
            for name, value in METADATA_FIELD_PATTERN.findall(front_matter[1])
        }
        source = source[front_matter.end() :]
    tokens = RENDERER.parse(source)
    if any(token.level >= MAX_NESTING_LEVEL - 1 for token in tokens):
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    markup = RENDERER.renderer.render(tokens, RENDERER.options, {})
    return join_blocks(iter_blocks(parse_html(markup)))._replace(
        title=metadata.get("title", ""), author=metadata.get("author", "")
    )
