"""Finds note marks, speaker labels, and the bracketed labels of pictures and sounds."""

import re
from collections import Counter
from itertools import pairwise

from annotation.ingestion.apparatus.lines import is_sentence_end
from annotation.ingestion.apparatus.spans import ApparatusKind, ApparatusSpan, make_spans

MIN_TURN_COUNT = 3
# In a dialogue, at least this proportion of the lines from the first label to the last have one.
MIN_LABELLED_LINE_PROPORTION = 0.15
MIN_SINGLE_SPEAKER_LINE_PROPORTION = 0.75  # if only one speaker recurs
MIN_BARE_LABEL_COUNT = 5
MIN_RECURRING_BARE_LABEL_PROPORTION = 0.7
MIN_BARE_LABEL_LINE_PROPORTION = 0.25  # of all the lines of the text

SUPERSCRIPTS = "⁰¹²³⁴-⁹"
BRACKETED_MARK_PATTERN = re.compile(
    r"\[(?<=[^\n]\[)(?:\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|note \d{1,2}|citation needed|edit"
    r"|\^\d{1,3}|(?<=[.,;]\[)[a-z])\]"
    r"(?! ?(?:_|\.\.\.|…))"
)
SUPERSCRIPT_PATTERN = re.compile(f"[{SUPERSCRIPTS}]+(?:[,˒⁻][{SUPERSCRIPTS}]+)*")
# What precedes an exponent: a number, a variable, a unit or a sign.
EXPONENT_BASE_PATTERN = re.compile(
    r"(?:\d|(?<![^\W\d])(?:[^\W\d]|[ckm]m|mc|ft|in|mi|[скм]м)|[⁻(])$"
)
# A raised number that has lost its formatting, as in "the countryside.1 Foxes".
PLAIN_MARK_PATTERN = re.compile(
    r"[1-9](?:(?<=[a-zа-яё]{3}[.,;!?]\d)|(?<=[a-zа-яё][.,!?][\"”’»)]\d)|(?<=[\"”’»)][.,]\d))"
    r"\d?(?= [^\W\d]| [\"“«]|$)",
    re.MULTILINE,
)
SYMBOL_MARK_PATTERN = re.compile(r"[*†‡](?<=\w[.,!?].)(?= [A-ZА-ЯЁ])")
NUMBERED_ABBREVIATION_PATTERN = re.compile(r"(?i:\b(?:fig|vol|art|chap|sec|рис|стр|табл))\.$")
NAME = r"[A-ZА-ЯЁ][\w.'’-]{0,20}(?: (?:[A-ZА-ЯЁ][\w.'’-]{0,20}|\d{1,2})){0,3}"
# The last word of a label such as "Shop assistant".
ROLE = (
    "assistant|(?:wo)?man|lady|boy|girl|officer|driver|guide|agent|keeper|owner|manager|worker"
    "|clerk|teacher|student|servant|citizen|witch|voice"
)
CHAT_TIME = r"\[?\d\d?[./]\d\d?[./]\d{2,4},? \d\d?:[\d:]{2,5}(?:\s?[APap][Mm])?(?:\]| -) "
# `name` is a label in any turn of a dialogue, and `recurring_name` only if it recurs.
SPEAKER_LABEL_PATTERN = re.compile(
    rf"^(?:[\[(]?\d[\d:.,]{{3,11}}[\])]? )?(?P<label>(?:- |{CHAT_TIME})?"
    rf"(?:\[?(?P<name>{NAME})\]?(?:(?: ?[(\[][^()\n]{{1,40}}[)\]]|, [A-Z]{{3,12}})?"
    r" ?:(?: |$|(?=[A-ZА-ЯЁ]))"
    r"| [(\[]?\d{1,2}(?::\d\d){1,2}[)\]]?$)"
    r"|(?P<recurring_name>[A-ZА-ЯЁ]{3,20}(?: [A-ZА-ЯЁ]{2,20})?(?=\.)"
    r"|[A-ZА-ЯЁ][a-zа-яё]{2,15} "
    rf"(?:{ROLE})(?=: ))[.:](?: |$)))",
    re.MULTILINE,
)
# A name on a line of its own, or before a dash or a period, as in a printed play.
BARE_LABEL_PATTERN = re.compile(
    r"^(?P<name>(?:M(?:rs?|s)\.? )?[A-ZА-ЯЁ][^\W\d]{0,20}(?: [A-ZА-ЯЁ][^\W\d]{1,20})?)"
    r"(?:$| [-–—] (?=[A-ZА-ЯЁ])|(?<!Mr|Ms|Dr|St|No|Oh|OK)(?<!Mrs|Yes)\. (?=[A-ZА-ЯЁ\[(]))",
    re.MULTILINE,
)
NOT_SPEAKER_PATTERN = re.compile(
    r"(?:notes?|examples?|tips?|step|warning|hint|day|figure|table|chapter|part|from|to|cc|subject"
    r"|date|sent|time|price|address|phone|tel|email|pros|cons|myth|fact|answer|question|problem"
    r"|solution|editor|name|age|food|diet|home|habitat|size|weight|height|colou?r|location|cost"
    r"|where|when|ingredients"
    r"|пример|примечание|ответ|вопрос|шаг)\b",
    re.IGNORECASE,
)
CAPTION_PATTERN = re.compile(
    r"\[(?:illustration|image|picture|photo|иллюстрация)(?:[:.][^\[\]]{0,500}| \d{1,3})?\]"
    r"|\[(?:music|applause|laughter|laughs|inaudible|crosstalk|silence|музыка|аплодисменты|смех)\]"
    r"|\((?:music|applause|laughter|inaudible|аплодисменты)\)(?<![a-z] \(music\))",
    re.IGNORECASE,
)


def find_note_marks(text: str) -> list[ApparatusSpan]:
    """Return the references to notes, but not exponents such as "m²" or numbered gaps."""
    matches = [
        match
        for pattern, exception_pattern in (
            (SUPERSCRIPT_PATTERN, EXPONENT_BASE_PATTERN),
            (PLAIN_MARK_PATTERN, NUMBERED_ABBREVIATION_PATTERN),
        )
        for match in pattern.finditer(text)
        if not exception_pattern.search(text, max(0, match.start() - 6), match.start())
    ]
    if "\n*" in text or "\n†" in text:
        matches += SYMBOL_MARK_PATTERN.finditer(text)
    spans = make_spans([*matches, *BRACKETED_MARK_PATTERN.finditer(text)], ApparatusKind.NOTE_MARK)
    return [_include_leading_space(text, span) for span in spans]


def find_speaker_labels(text: str) -> list[ApparatusSpan]:
    """Return the names that start the turns of a dialogue in which speakers recur."""
    matches = [
        match
        for match in SPEAKER_LABEL_PATTERN.finditer(text)
        if not NOT_SPEAKER_PATTERN.match(match["label"])
    ]
    if len(matches) < MIN_TURN_COUNT:
        return []
    turn_counts = Counter(match["name"] or match["recurring_name"] for match in matches)
    recurring_counts = [count for count in turn_counts.values() if count > 1]
    lines = text[matches[0].start() : matches[-1].end()].split("\n")
    min_proportion = (
        MIN_LABELLED_LINE_PROPORTION
        if len(recurring_counts) > 1
        else MIN_SINGLE_SPEAKER_LINE_PROPORTION
    )
    if 2 * sum(recurring_counts) < len(matches) or (
        len(matches) < min_proportion * sum(map(bool, lines))
    ):
        return []
    return [
        ApparatusSpan(*match.span("label"), ApparatusKind.SPEAKER_LABEL)
        for match in matches
        if match["name"] or turn_counts[match["recurring_name"]] > 1
    ]


def find_bare_speaker_labels(text: str) -> list[ApparatusSpan]:
    """Return the names without a colon that alternate throughout `text`, a play or a script."""
    matches = [
        match
        for match in BARE_LABEL_PATTERN.finditer(text)
        if not NOT_SPEAKER_PATTERN.match(match["name"])
    ]
    turn_counts = Counter(match["name"] for match in matches)
    labels = [match for match in matches if turn_counts[match["name"]] > 1]
    # Among many names that do not recur, the recurring ones are subheadings.
    if len(labels) < MIN_RECURRING_BARE_LABEL_PROPORTION * len(matches):
        return []
    # A turn ends with a sentence, unlike the lines between the refrains of a song.
    turn_change_count = sum(
        label["name"] != next_label["name"]
        and is_sentence_end(text[label.end() : next_label.start()].rstrip())
        for label, next_label in pairwise(labels)
    )
    line_count = sum(map(bool, text.split("\n")))
    if turn_change_count + 1 < max(
        MIN_BARE_LABEL_COUNT, MIN_BARE_LABEL_LINE_PROPORTION * line_count
    ):
        return []
    return make_spans(labels, ApparatusKind.SPEAKER_LABEL)


def find_captions(text: str) -> list[ApparatusSpan]:
    """Return labels such as "[Illustration]" and "(Applause)"."""
    return make_spans(CAPTION_PATTERN.finditer(text), ApparatusKind.CAPTION)


def _include_leading_space(text: str, span: ApparatusSpan) -> ApparatusSpan:
    """Extend `span` over a space before it, unless a word follows it directly."""
    has_space = text[span.start - 1 : span.start] == " "
    is_before_word = text[span.end : span.end + 1].isalnum()
    return span._replace(start=span.start - 1) if has_space and not is_before_word else span
