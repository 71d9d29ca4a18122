"""Splits English text into sentences. It is rule-based, so every parser gets the same sentences."""

import re
from collections.abc import Iterator

from scoring.engine.core.word_sets import make_word_set

# The maximum distance from a terminator that a rule examines. The limit keeps the time linear.
CONTEXT_CHARACTER_COUNT = 80

# A terminator includes the closing quotes and brackets after it, and any footnote numbers.
TERMINATOR = re.compile(r"""(?P<mark>[.!?]+)(?P<closers>["')\]]*)(?: ?\[\d[\d, -]{0,15}\])*""")
NEXT_WORD = re.compile(r"""(?:[^\w,;:.!?)\]]|\.\.\.)*(\w+)""")
UNSPACED_START = re.compile(r"[A-Z][a-z]|[AI][ ']")
URL_OR_EMAIL = re.compile(r"@|://|www\.")
INITIALS = re.compile(r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[BM]\.Sc")
ITEM_NUMBER = re.compile(r"\d{1,2}(?:\.\d+)*|[IVX]+|[A-Za-z]")
SPEECH_ATTRIBUTION = re.compile(
    r" (?!(?:He|She|It|We|They|The|Then|And|But|So)\b)(?:[A-Z][\w.]* ){1,3}"
    r"(?:(?:ask|answer|call|demand|exclaim|scream|shout|whisper|wonder|yell)(?:s|ed)?"
    r"|says?|said|(?:cr|repl)ie[sd]|thought)\b(?![,:] [\"'])"
)

NON_FINAL_ABBREVIATIONS = make_word_set(
    "Mr Mrs Ms Mx Messrs Mme Mlle e.g E.g i.e I.e cf Cf viz vs v"
)
ABBREVIATIONS = make_word_set(
    "Dr Prof St Mt Ft Rev Fr Hon Pres Gov Sen Rep Gen Col Maj Capt Lt Sgt Cpl Adm Insp Supt Jr Sr "
    "Inc Ltd Co Corp Bros Dept Univ Ave Rd Blvd Jan Feb Aug Sep Sept Oct Nov Dec al approx b c d"
)
# These end a sentence unless a number or a lower-case letter follows: "No. 5", but "No. It left."
AMBIGUOUS_ABBREVIATIONS = make_word_set(
    "no nos p pp vol vols ch chap fig figs sec art ex eq op ca ed eds est tel ext ref "
    "mar apr jun jul mon tue tues wed thu thur thurs fri sat sun "
    "etc esp incl dept govt misc max min mins hr hrs yr yrs ft lb lbs oz sq tsp tbsp"
)
# Capitalized, these indicate a new sentence. A capitalized name does not.
SENTENCE_INITIAL_WORDS = make_word_set(
    "A An The This That These Those There Here I You He She It We They My Your His Her Its Our "
    "Their What When Where Which Who Why How And But Or So Yet If As Although Though Because "
    "While Since After Before Until At By For From In On To With Without During Despite However "
    "Then Now Today Later Meanwhile Still Also Thus Instead Even Not No Yes Some Many Most All "
    "Each Every Both Such One Other Another Everyone Nobody Is Are Was Were Do Does Did Can Please"
)
TIMES_OF_DAY = make_word_set("a.m p.m A.M P.M")
TIME_QUALIFIER = re.compile(r"[A-Z]{2,4}|\w+day|Eastern|Central|Pacific")


def split_sentences(line: str) -> Iterator[str]:
    """Yield the sentences of `line`, whose typography must already be normalized."""
    start = 0
    for terminator in TERMINATOR.finditer(line):
        left_context = line[
            max(start, terminator.start() - CONTEXT_CHARACTER_COUNT) : terminator.start()
        ].lstrip()
        right_context = line[terminator.end() : terminator.end() + CONTEXT_CHARACTER_COUNT]
        if _is_sentence_boundary(
            left_context, terminator["mark"], terminator["closers"], right_context
        ):
            yield line[start : terminator.end()].strip()
            start = terminator.end()
    yield line[start:].strip()


def _is_sentence_boundary(
    left_context: str, punctuation: str, closing_punctuation: str, right_context: str
) -> bool:
    """Return whether the terminator between `left_context` and `right_context` ends a sentence."""
    next_word_match = NEXT_WORD.match(right_context)
    if not next_word_match or not left_context or left_context[-1] in "([":
        return False
    previous_word, next_word = left_context.rpartition(" ")[2].lstrip("\"'(["), next_word_match[1]
    if right_context[0] != " " and not _is_missing_space(previous_word, punctuation, right_context):
        return False
    if punctuation == "." and not closing_punctuation:
        if ITEM_NUMBER.fullmatch(left_context):
            return False
        return _is_final_period(
            previous_word,
            next_word,
            is_initial=right_context.startswith(".", next_word_match.end()),
        )
    if next_word[0].islower():
        return left_context[0].islower() and not closing_punctuation and punctuation[-1] != "."
    if punctuation.startswith(".."):
        return next_word[0].isupper() and (next_word != "I" or bool(closing_punctuation))
    return not (
        closing_punctuation and punctuation != "." and SPEECH_ATTRIBUTION.match(right_context)
    )


def _is_missing_space(previous_word: str, punctuation: str, right_context: str) -> bool:
    """Distinguish a missing space ("early.Nobody") from "4.50", "U.S.A" and "www.Example.org"."""
    return (
        bool(UNSPACED_START.match(right_context))
        and (punctuation != "." or len(previous_word) > 1)
        and not URL_OR_EMAIL.search(previous_word + punctuation + right_context.partition(" ")[0])
    )


def _is_final_period(previous_word: str, next_word: str, *, is_initial: bool) -> bool:
    """Return whether the period between `previous_word` and `next_word` ends a sentence.

    `is_initial` is whether `next_word` is itself followed by a period, as an initial is.
    """
    if previous_word in NON_FINAL_ABBREVIATIONS:
        return False
    if previous_word in TIMES_OF_DAY:
        return next_word[0].isupper() and not TIME_QUALIFIER.fullmatch(next_word)
    if previous_word == "I" and not is_initial:
        return True
    if previous_word in ABBREVIATIONS or INITIALS.fullmatch(previous_word):
        return next_word in SENTENCE_INITIAL_WORDS and not (is_initial and len(next_word) == 1)
    return next_word[0].isupper() or (
        len(previous_word) > 1 and previous_word.lower() not in AMBIGUOUS_ABBREVIATIONS
    )
