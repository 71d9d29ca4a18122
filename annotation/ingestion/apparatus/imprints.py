"""Classifies the lines that are licences, imprints or source credits."""

import re
from collections.abc import Iterator, Sequence

from annotation.ingestion.apparatus.lines import (
    LineRange,
    compile_heading_pattern,
    find_run_start,
    find_run_stop,
    is_heading_like,
)
from annotation.ingestion.apparatus.spans import ApparatusKind

MAX_NOTICE_LENGTH = 700
MAX_CREDIT_LENGTH = 160
# Two imprint lines may have this many short lines between them, such as a publisher's address.
MAX_IMPRINT_GAP_LINE_COUNT = 12

GUTENBERG_START_PATTERN = re.compile(
    r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT", re.IGNORECASE
)
GUTENBERG_END_PATTERN = re.compile(
    r"(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG|START: FULL LICENSE", re.IGNORECASE
)
# Openings that prose does not use.
NOTICE_PATTERN = re.compile(
    r"(?:(?:Text|Illustrations?) )?(?:©|copyright(?::? (?:©|\(c\)|\d{4})| notice:))"
    r"|\(c\) (?:19|20)\d\d"
    r"|all rights reserved|no part of this (?:book|publication|work)|ISBN[ :-]+\d"
    r"|(?:(?:unless|except where) otherwise \w+, )?"
    r"this (?:e?-?book|work|story|text|article|material"
    r"|worksheet|content|resource|publication|lesson|document) "
    r"(?:is (?:licen[sc]ed|released|distributed|published|shared|(?:made )?available) under"
    r"|is (?:for the use of anyone|in the public domain|sold subject to|republished from"
    r"|protected by copyright|the product of many hours)"
    r"|was (?:originally|first) published (?:by|on)"
    r"|may (?:not )?be (?:reproduced|photocopied|copied|published, broadcast))"
    r"|(?:text is available|(?:[\"“].{1,100} by .{1,60} is )?licen[sc]ed(?: to the public)?)"
    r" under (?:a |the )?(?:creative commons|CC\b)|CC[ -]BY\b"
    r"|(?:reprinted|reproduced|used) (?:with|by) (?:kind )?"
    r"permission|for (?:classroom|educational|personal) use only"
    r"|the author (?:has )?assert(?:s|ed) (?:\w+ ){1,2}rights?|(?:10 )?9 8 7 6 5|1 3 5 7 9 10"
    r"|this (?:book )?is a work of fiction|you are free to (?:download|share|copy)\b"
    r"|permission is (?:hereby )?granted|a (?:CIP )?catalogue record for"
    r"|the (?:moral )?rights? of .{3,60} (?:to be identified as|ha(?:s|ve) been asserted)"
    r"|library of congress catalog|(?:produced|e-?text prepared) by .{0,200}proofread"
    r"|transcriber['’]s notes?\b|все права защищены|никакая часть (?:данной|этой)"
    r"|подписано в печать|(?:УДК|ББК) \d",
    re.IGNORECASE,
)
# Openings that are credits only in a short line without a main clause.
CREDIT_PATTERN = re.compile(
    r"(?:First (?:published|edition)|This edition (?:first )?published|Reprinted"
    r"|Published (?:by|in)|(?:Printed (?:and bound )?|Typeset )(?:in|by)"
    r"|\(?(?:Adapted|Abridged|Retrieved) from"
    r"|Photocopiable|PHOTOCOPIABLE|\(?(?:Source|Licen[cs]e|Источник):)(?!\w)"
)
MAIN_CLAUSE_PATTERN = re.compile(r", (?:the|it|this|he|she|they)\b| (?:is|was|are|were|has|had) ")
COPYRIGHT_PATTERN = re.compile(r"© ?(?:[A-ZА-Я]|\d{4})|All [Rr]ights [Rr]eserved\.?$")
HEADING_PATTERN = compile_heading_pattern(
    "licen[sc]e|copyright(?: notice)?|disclaimer|terms of use|legal notice|story attribution"
    "|imprint|colophon"
)
# These identify a line only if it is next to a notice or a `HEADING_PATTERN` heading.
LEGAL_PATTERN = re.compile(
    r"\b(?:disclaim|liabilit|warrant(?:y|ies)|redistribut|(?:this|the) licen[sc]e|creative commons"
    r"|be reproduced|(?:for|written|prior) permission|this agreement"
    r"|copyright (?:holder|owner|restriction))"
    r"|^(?:(?:author|illustrator|illustrations?|translat(?:or|ion)|language|level|publisher)s?:"
    r"|access for free at"
    r"|(?:written|illustrated|translated|edited|designed|cover \w+) by|(?:www\.|https?://)\S+$)",
    re.IGNORECASE,
)


def find_gutenberg_boilerplate(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the header and the footer of a Project Gutenberg book."""
    footer_start = find_run_stop(lines, 0, lambda line: not GUTENBERG_END_PATTERN.match(line))
    marker_index = find_run_stop(lines, 0, lambda line: not GUTENBERG_START_PATTERN.match(line))
    if marker_index < footer_start:
        yield LineRange(0, marker_index + 1, ApparatusKind.LICENCE)
    yield LineRange(footer_start, len(lines), ApparatusKind.LICENCE)


def find_gutenberg_body(text: str) -> range:
    """Return the offsets of `text` that are outside any Project Gutenberg header and footer."""
    footer = GUTENBERG_END_PATTERN.search(text)
    end = footer.start() if footer else len(text)
    marker = GUTENBERG_START_PATTERN.search(text, 0, end)
    return range(text.find("\n", marker.end()) + 1 if marker else 0, end)


def find_imprints(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield each copyright notice or credit, with the legal lines and title page next to it."""
    stop = 0
    for index, line in enumerate(lines):
        if index < stop:
            continue
        # The first line can be the title of a text about copyright.
        is_heading = HEADING_PATTERN.match(line) and any(
            _is_imprint(next_line) or (index and _is_legal(next_line))
            for next_line in lines[index + 1 : index + 2]
        )
        if not is_heading and not _is_imprint(line):
            continue
        preceding_lines = lines[stop:index]
        is_continuation = stop and _is_title_page(preceding_lines)
        start = stop + (0 if is_continuation else find_run_start(preceding_lines, _is_legal))
        stop = find_run_stop(lines, index + 1, _is_legal)
        yield LineRange(start, stop, ApparatusKind.LICENCE)


def _is_legal(line: str) -> bool:
    return len(line) <= MAX_NOTICE_LENGTH and bool(LEGAL_PATTERN.search(line))


def _is_title_page(lines: Sequence[str]) -> bool:
    """Return whether `lines` are short and mostly capitalized, unlike unpunctuated verse."""
    if len(lines) > MAX_IMPRINT_GAP_LINE_COUNT or not all(map(is_heading_like, lines)):
        return False
    words = " ".join(lines).split()
    return 2 * sum(word.islower() for word in words) <= len(words)


def _is_imprint(line: str) -> bool:
    if len(line) <= MAX_NOTICE_LENGTH and NOTICE_PATTERN.match(line):
        return True
    return (
        len(line) <= MAX_CREDIT_LENGTH
        and bool(CREDIT_PATTERN.match(line) or COPYRIGHT_PATTERN.search(line))
        and not MAIN_CLAUSE_PATTERN.search(line)
    )
