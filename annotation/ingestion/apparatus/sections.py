"""Classifies the lines that are references, notes, contents, glossaries or teasers."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from annotation.ingestion.apparatus.lines import (
    MAX_HEADING_LENGTH,
    LineRange,
    compile_heading_pattern,
    count_words,
    find_run_start,
    find_run_stop,
    is_heading_like,
    is_sentence_end,
)
from annotation.ingestion.apparatus.spans import ApparatusKind

MAX_CITATION_LENGTH = 600
MIN_CITATION_CAPITALIZED_PROPORTION = 0.5
MAX_TEASER_WORD_COUNT = 60
MAX_UNTITLED_TEASER_COUNT = 8
MAX_DEFINITION_WORD_COUNT = 45
MIN_UNTITLED_GLOSSARY_ENTRY_COUNT = 3
MIN_UNTITLED_CONTENTS_ENTRY_COUNT = 4
MAX_TITLE_LINE_COUNT = 5

CITATION_PATTERN = re.compile(
    r"https?://|www\.|\bdoi\b|\bISBN\b|\bet al\b|\bpp?\. ?\d|\bRetrieved\b|\bIbid\b"
    r"|\((?:1[5-9]|20)\d\d[a-z]?[),]|[.,] (?:1[5-9]|20)\d\d[a-z]?(?:[.;:]|,? ?\d|$)| // "
    r"|\(n\.d\.\)|\bAccessed\b"
)
AUTHOR_PATTERN = re.compile(r"[A-ZА-ЯЁ][\w'’-]{1,30}(?:, [A-Z]\w{0,15}[.,]|,? [A-ZА-ЯЁ]\.)")
AUTHOR_DATE_PATTERN = re.compile(
    r"(?:\[?\d{1,3}[.\]] )?[A-Z][\w'’-]{1,30}, [A-Z]\.[^()]{0,200}\((?:1[5-9]|20)\d\d[a-z]?\)[.,:]"
    r"|(?:\[\d{1,3}\] |[A-Z][a-z]{1,30}, [A-Z][a-z]{1,15}\. ).{10,300}, (?:1[5-9]|20)\d\d[.,]"
    r"|\[?\d{1,3}[.\]] [A-Z][\w'’-]{1,30} [A-Z]{1,3}[,.] .{10,400}[.;] (?:19|20)\d\d[;. ]"
)
NOTE_PATTERN = re.compile(r"\[\d{1,3}\]|\d{1,3}[.)]? |[⁰¹²³⁴-⁹*†‡^↑]")
FOOTNOTE_PATTERN = re.compile(r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}|\[\d{1,3}\]|[†‡]|(?<![ *])\*(?!\*)")
PAGE_NUMBER_PATTERN = re.compile(r"[ .…](?:\d{1,4}|[ivx]{1,5})$")
CONTENTS_ENTRY_PATTERN = re.compile(r".{3,100} [0-9]{1,3}$")
DOT_LEADER_PATTERN = re.compile(r"(?:\. ?\. ?\. ?\.|……) ?\d{1,4}$")
CHAPTER_PATTERN = re.compile(r"(?:(?:chapter|part|глава) \w+|[IVXL]+\.|\d+\.)", re.IGNORECASE)
DEFINITION_PATTERN = re.compile(
    r"(?:[•*-] |\d{1,2}[.)] )?(?:[^\s.,:]{1,30} ){0,4}?[^\s.,:]{1,30}"
    r"(?: [-–—=] ?|: |,? \(?(?:n|v|adj|adv|noun|verb|adjective|phr)[.)]| [/\[])"
)
TEASER_LINE_PATTERN = re.compile(
    r"(?:read (?:more|also|next)|related(?: stor(?:y|ies)| articles?)?|see also|also read"
    r"|читайте также): .{1,150}$|(?:advertisement|story continues below|реклама)$"
    r"|share this (?:article|story|page|post)$"
    r"|(?:sign up|subscribe) (?:for|to) our .{0,30}newsletter",
    re.IGNORECASE,
)


class SectionRule(NamedTuple):
    kind: ApparatusKind
    heading_pattern: re.Pattern[str]
    # Takes the lines and the index after the heading. Returns the index after the last entry.
    find_stop: Callable[[Sequence[str], int], int]


def find_sections(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield each section that has a heading in `SECTION_RULES` and at least one entry."""
    stop = 0
    for index, line in enumerate(lines):
        if index < stop or len(line) > MAX_HEADING_LENGTH:
            continue
        for kind, heading_pattern, find_stop in SECTION_RULES:
            if heading_pattern.match(line) and (stop := find_stop(lines, index + 1)) > index + 1:
                yield LineRange(index, stop, kind)
                break


def find_untitled_sections(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the runs of lines whose form identifies them without a heading."""
    start = 0
    for kind, group in groupby(map(_classify_entry, lines)):
        stop = start + len(list(group))
        if kind and (stop - start > 1 or kind is ApparatusKind.TEASERS):
            yield LineRange(start, stop, kind)
        start = stop


def find_untitled_contents(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the short lines with ascending page numbers at the start of the text."""
    start = find_run_stop(lines[:MAX_TITLE_LINE_COUNT], 0, lambda line: not line[-1].isdigit())
    stop = find_run_stop(lines, start, CONTENTS_ENTRY_PATTERN.match)
    page_numbers = [int(line.rpartition(" ")[2]) for line in lines[start:stop]]
    if (
        len(set(page_numbers)) >= MIN_UNTITLED_CONTENTS_ENTRY_COUNT
        and page_numbers == sorted(page_numbers)
        and not any(map(is_sentence_end, lines[:start]))
    ):
        yield LineRange(start, stop, ApparatusKind.CONTENTS)


def find_final_glossary(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the definitions of lower-case words that end the text, with their heading."""
    start = find_run_start(lines, lambda line: line[0].islower() and DEFINITION_PATTERN.match(line))
    if start and len(lines) - start >= MIN_UNTITLED_GLOSSARY_ENTRY_COUNT:
        if is_heading_like(lines[start - 1]):
            yield LineRange(start - 1, len(lines), ApparatusKind.GLOSSARY)
        elif is_sentence_end(lines[start - 1]):
            yield LineRange(start, len(lines), ApparatusKind.GLOSSARY)


def find_footnotes(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield each line that starts with a note mark that an earlier line refers to."""
    if not any(map(FOOTNOTE_PATTERN.match, lines)):
        return
    cited_marks: set[str] = set()
    for index, line in enumerate(lines):
        match = FOOTNOTE_PATTERN.match(line)
        if match and match[0] in cited_marks and line.count("*") <= 1:
            cited_marks.remove(match[0])
            yield LineRange(index, index + 1, ApparatusKind.NOTES)
        elif not match and line.count("*") != 2:  # A pair of asterisks is emphasis.
            cited_marks.update(FOOTNOTE_PATTERN.findall(line))


def _classify_entry(line: str) -> ApparatusKind | None:
    if line[-1].isdigit() and DOT_LEADER_PATTERN.search(line[-16:]):
        return ApparatusKind.CONTENTS
    if len(line) <= MAX_CITATION_LENGTH and AUTHOR_DATE_PATTERN.match(line):
        return ApparatusKind.REFERENCES
    return ApparatusKind.TEASERS if TEASER_LINE_PATTERN.match(line) else None


def _is_reference(line: str) -> bool:
    return len(line) <= MAX_CITATION_LENGTH and bool(
        is_heading_like(line)
        or NOTE_PATTERN.match(line)
        or AUTHOR_PATTERN.match(line)
        or CITATION_PATTERN.search(line)
        or fmean(word[0].isupper() for word in line.split()) > MIN_CITATION_CAPITALIZED_PROPORTION
    )


def _is_definition(line: str) -> bool:
    word_count = count_words(line)
    if word_count <= MAX_DEFINITION_WORD_COUNT and DEFINITION_PATTERN.match(line):
        return True
    is_word_list = word_count <= 3 or 3 * line.count(",") >= word_count
    return is_word_list and is_heading_like(line)


def _has_page_number(line: str) -> bool:
    return len(line) <= 2 * MAX_HEADING_LENGTH and bool(PAGE_NUMBER_PATTERN.search(line[-6:]))


def _find_contents_stop(lines: Sequence[str], start: int) -> int:
    """Return the end of the entries. The heading that repeats an entry starts the text."""
    entries: set[str] = set()
    stop = numbered_stop = start
    while stop < len(lines):
        line = lines[stop]
        is_chapter = len(line) <= MAX_HEADING_LENGTH and CHAPTER_PATTERN.match(line)
        entry = (is_chapter[0] if is_chapter else line).casefold()
        if entry in entries or not (_has_page_number(line) or is_chapter or is_heading_like(line)):
            break
        entries.add(entry)
        stop += 1
        if _has_page_number(line):
            numbered_stop = stop
    # If the entries have page numbers, the short lines after them are a title or verse.
    return numbered_stop if numbered_stop - start > 1 else stop


def _find_teasers_stop(lines: Sequence[str], start: int) -> int:
    """Return the end of the headlines and their summaries. The article may resume after them."""
    if start < 2:
        return start
    stop = start
    while stop < len(lines) and count_words(lines[stop]) <= MAX_TEASER_WORD_COUNT:
        is_summary = stop > start and (stop + 1 == len(lines) or _is_headline(lines[stop + 1]))
        if not (_is_headline(lines[stop]) or is_summary):
            break
        stop += 1
    if stop > start or len(lines) - start > MAX_UNTITLED_TEASER_COUNT:
        return stop
    are_summaries = all(count_words(line) <= MAX_TEASER_WORD_COUNT for line in lines[start:])
    return len(lines) if are_summaries else start


def _is_headline(line: str) -> bool:
    return len(line) <= MAX_HEADING_LENGTH and not line.rstrip("\"'’”»").endswith(".")


SECTION_RULES = (
    SectionRule(
        ApparatusKind.REFERENCES,
        compile_heading_pattern(
            "references?(?: list)?|(?:selected )?bibliography|(?:works|literature) cited"
            "|sources(?: consulted| used)?|works consulted"
            "|(?:notes|sources) and references|citations|external links|see also"
            "|further reading(?: and (?:sources|references))?"
            "|(?:список )?(?:использованн?\\w+ )?(?:литератур[аы]|источник(?:и|ов))|библиография"
        ),
        partial(find_run_stop, predicate=_is_reference),
    ),
    SectionRule(
        ApparatusKind.NOTES,
        compile_heading_pattern("(?:foot|end)?notes|примечания|сноски"),
        partial(find_run_stop, predicate=NOTE_PATTERN.match),
    ),
    SectionRule(
        ApparatusKind.CONTENTS,
        compile_heading_pattern(
            "(?:table of )?contents|list of illustrations|in this (?:book|issue)|index"
            "|содержание|оглавление"
        ),
        _find_contents_stop,
    ),
    SectionRule(
        ApparatusKind.GLOSSARY,
        compile_heading_pattern(
            "(?:key |new |useful )?vocabulary|vocabulario|vocabulaire|glossary"
            "|(?:key|new|useful) words|word (?:list|bank)"
            "|words in this story|словар(?:ь|ик)|(?:новые )?слова"
        ),
        partial(find_run_stop, predicate=_is_definition),
    ),
    SectionRule(
        ApparatusKind.TEASERS,
        compile_heading_pattern(
            "(?:more|related|other|top|latest|recommended|popular|similar) "
            "(?:stories|articles|news|posts|content|links|reading)|related|trending(?: now)?"
            "|more (?:on this (?:story|topic)|like this)|most (?:read|popular|viewed)"
            "|you (?:may|might) (?:also )?(?:like|enjoy|be interested in)|read (?:next|more|also)"
            "|more from (?-i:[A-Z])[\\w ]{1,25}|editor['’]?s['’]? picks|up next|also in the news"
            "|recommended for you|читайте также|(?:ещ[её] )?по теме|другие (?:новости|статьи)"
        ),
        _find_teasers_stop,
    ),
)
