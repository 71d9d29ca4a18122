"""Schemas of the API's response bodies.

Field names, descriptions and `openapi_name` values are published in the OpenAPI document. `shelf`
is the key of a `Partition` (one language on one difficulty axis). `words`, `sentences` and `pages`
are counts.
"""

from datetime import datetime

from pydantic import Field

from annotation.ingestion.apparatus.spans import ApparatusKind
from scoring.api.base_schema import ApiSchema

SUBLEVEL_DESCRIPTION = "Which third of its level it is in: low, mid or high."
LEFT_OUT_DESCRIPTION = (
    f"The number of words outside the reading passage, by kind: {', '.join(ApparatusKind)}."
)


class ErrorResponse(ApiSchema, openapi_name="Problem"):
    detail: str


class ScoreResponse(
    ApiSchema,
    openapi_name="Scored",
    openapi_description="A line of `levelshelf score --format jsonl`.",
):
    id: str | int
    title: str
    level: str | None
    value: float | None = Field(description="On the scale asked for, unrounded.")
    low: float | None = Field(description="From low to high is an 80% interval.")
    high: float | None
    words: int
    sentences: int
    reason: str | None = Field(description="Why it has no level.")
    sublevel: str | None = Field(description=SUBLEVEL_DESCRIPTION)
    left_out: dict[str, int] = Field(description=LEFT_OUT_DESCRIPTION)


class BatchScoreResponse(ApiSchema, openapi_name="ScoredMany"):
    results: list[ScoreResponse]


class VocabularyEntrySchema(ApiSchema, openapi_name="VocabularyEntry"):
    text: str = Field(description="The word or phrase as written.")
    headword: str
    pos: str = Field(description="Its Universal Dependencies part of speech.")
    value: float = Field(description="Its CEFR value, unrounded. A1 is 1.")
    level: str
    definition: str | None = Field(description="Of the sense that fits the context. Model-written.")
    substitutes: list[str] | None = Field(
        description="Easier words, inflected to fit, best first. Null for Russian."
    )


class VocabularyResponse(
    ApiSchema,
    openapi_name="Vocabulary",
    openapi_description="A line of `levelshelf vocabulary --format jsonl`.",
):
    id: str | int
    entries: list[VocabularyEntrySchema] = Field(
        description="In text order, without names and numbers."
    )


class TextMetadataSchema(ApiSchema):
    id: int
    title: str
    status: str = Field(description="Of the model's work: pending, running, done or failed.")
    level: str | None = Field(description="The teachers', or the publisher's, or the model's.")
    value: float | None
    level_given_by: str | None = Field(description="teachers, publisher or model")
    scale: str
    language: str
    shelf: str
    words: int
    author: str
    url: str
    licence: str
    tags: list[str]
    private: bool
    added_at: datetime
    page: str = Field(description="The address of its report, for people who can sign in.")


class EstimateSchema(ApiSchema, openapi_name="Estimate"):
    level: str
    sublevel: str = Field(description=SUBLEVEL_DESCRIPTION)
    value: float
    low: float = Field(description="From low to high is an 80% interval.")
    high: float


class QuoteSchema(ApiSchema, openapi_name="Quote"):
    excerpt: str = Field(description="For display: a long sentence is shortened.")
    note: str = Field(description="Its level, length or grammar point. It may be empty.")
    start: int = Field(description="It is `text[start:end]`, counted in Unicode code points.")
    end: int


class ExplanationSchema(ApiSchema, openapi_name="Reason"):
    sentence: str
    makes_it: str = Field(description="harder or easier")
    quotes_label: str = Field(description="Introduces the quotes, as in `Its hardest words`.")
    quotes: list[QuoteSchema]


class GrammarPointSchema(ApiSchema, openapi_name="GrammarPoint"):
    key: str
    name: str
    count: int


class TextDetailResponse(TextMetadataSchema, openapi_name="Report"):
    text: str = Field(description="The reading passage.")
    whole_text: str | None = Field(description="With its apparatus, if it has any.")
    left_out: dict[str, int] = Field(description=LEFT_OUT_DESCRIPTION)
    estimate: EstimateSchema | None = Field(description="The model's, whoever gave the level.")
    reason: str | None = Field(description="Why finished work gave no estimate.")
    reasons: list[ExplanationSchema]
    grammar: list[GrammarPointSchema]


class CreateTextResponse(TextDetailResponse, openapi_name="Added"):
    duplicate: bool = Field(description="It was there already, and this is the first copy.")


class SearchResultSchema(TextMetadataSchema, openapi_name="Found"):
    passage: str = Field(description="Its opening, or the words around a match, as plain text.")
    level_hidden: bool = Field(
        description="The token's owner is due to rate it, so `level` is null. Fetch it to see that."
    )


class SearchResponse(ApiSchema, openapi_name="Findings"):
    shelf: str
    scale: str
    total: int
    page: int
    pages: int
    counts: dict[str, int] = Field(description="Matches at each level, whichever were asked for.")
    results: list[SearchResultSchema]
