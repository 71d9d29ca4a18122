"""Illustrates the reasons for a prediction with quotes from the text."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from scoring.engine.core.evidence import (
    GrammarEvidence,
    PhraseEvidence,
    SentenceEvidence,
    WordEvidence,
)
from scoring.engine.explanations import PredictionReason
from scoring.engine.spans import Span
from scoring.reports.quotes import Quote, QuoteFinder

MAX_QUOTE_COUNTS = {WordEvidence: 4, PhraseEvidence: 4, GrammarEvidence: 3, SentenceEvidence: 1}


class QuotedReason(NamedTuple):
    sentence: str
    is_harder: bool
    label: str  # introduces the quotes
    quotes: list[Quote]


def quote_reasons(reasons: Iterable[PredictionReason], finder: QuoteFinder) -> list[QuotedReason]:
    """Return `reasons` with their quotes.

    A reason that raises the level quotes examples, so it skips those already quoted. One that
    lowers it quotes the text's extremes, such as its longest sentence, which must not be skipped.
    """
    quoted_reasons = []
    quoted_spans: set[Span] = set()
    for sentence, contribution, evidence in reasons:
        is_harder = contribution > 0
        label, quotes = "", []
        if evidence:
            candidates = (
                quote
                for quote in finder.iter_quotes(evidence)
                if not (is_harder and quote.span in quoted_spans)
            )
            label, quotes = (
                evidence.label,
                list(islice(candidates, MAX_QUOTE_COUNTS[type(evidence)])),
            )
            quoted_spans.update(quote.span for quote in quotes)
        quoted_reasons.append(QuotedReason(sentence, is_harder, label, quotes))
    return quoted_reasons
