"""Schemas of the API's request bodies and query parameters.

Field names, descriptions and `openapi_name` values are published in the OpenAPI document. "shelf"
is the public name of a `Partition`: one language on one difficulty axis.
"""

import reprlib
from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, WithJsonSchema

from annotation.ingestion.limits import MAX_CHARACTER_COUNT
from annotation.partitions import LANGUAGES, PARTITIONS
from annotation.scales import SCALES
from scoring.api.base_schema import ApiSchema
from scoring.forms.search import MAX_FILTER_WORD_COUNT

MAX_BATCH_TEXT_COUNT = 100
MAX_PAGE_SIZE = 100
# Number.MAX_SAFE_INTEGER: a JavaScript client would lose precision on a larger id.
MAX_INTEGER_ID = 2**53 - 1
EXAMPLE_TEXT = (
    "Mina lives near the sea with her father. Every morning they walk to the harbour and buy "
    "fish. On Sundays her grandmother comes to visit, and they all cook dinner together."
)


def _reject_nul(value: str) -> str:
    if "\0" in value:
        raise ValueError("must not contain a NUL character")
    return value


def _build_enum_annotations(choices: Collection[str]) -> tuple[AfterValidator, WithJsonSchema]:
    """Return `Annotated` metadata that validates and documents a string as one of `choices`."""

    def validate_choice(value: str) -> str:
        if value not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, got {reprlib.repr(value)}")
        return value

    return AfterValidator(validate_choice), WithJsonSchema(
        {"type": "string", "enum": list(choices)}
    )


def _build_example_config(example: JsonValue) -> ConfigDict:
    """Return a model config that publishes `example` as the request body.

    Swagger UI would otherwise fill in every optional field, which disables language detection.
    """
    return ConfigDict(json_schema_extra={"examples": [example]})


# Pydantic rejects lone surrogates in any string with a length constraint.
ShortString = Annotated[str, Field(max_length=500), AfterValidator(_reject_nul)]
LongString = Annotated[str, Field(max_length=2000), AfterValidator(_reject_nul)]
TextBody = Annotated[
    str, Field(max_length=MAX_CHARACTER_COUNT, examples=[EXAMPLE_TEXT]), AfterValidator(_reject_nul)
]
LanguageCode = Annotated[str, *_build_enum_annotations(LANGUAGES)]
ScaleKey = Annotated[str, *_build_enum_annotations(SCALES)]
PartitionKey = Annotated[str, *_build_enum_annotations(PARTITIONS)]


class StrictSchema(ApiSchema):
    """A schema that rejects unknown fields, so that a misspelt `private` cannot share a text."""

    model_config = ConfigDict(extra="forbid")


class TextInput(StrictSchema):
    """The fields common to scoring a text and creating one."""

    text: TextBody
    title: ShortString = ""
    language: LanguageCode | None = Field(None, description="Detected, if it is not given.")
    keep_apparatus: bool = Field(
        False, description="Take the whole text, with any questions, licence, references and so on."
    )


class ScoreInput(TextInput, openapi_name="TextToScore"):
    id: (
        ShortString
        | Annotated[int, Field(strict=True, ge=-MAX_INTEGER_ID, le=MAX_INTEGER_ID)]
        | None
    ) = Field(
        None, description="Yours, to come back with the result. By default, its place from 1."
    )


class ScaleInput(StrictSchema):
    """The scale on which to report scores."""

    scale: ScaleKey | None = Field(None, description="By default esl; for Russian, ru-grade.")


class SingleScoreRequest(ScaleInput, ScoreInput, openapi_name="ScoreOne"):
    model_config = _build_example_config({"text": EXAMPLE_TEXT})


class BatchScoreRequest(ScaleInput, openapi_name="ScoreMany"):
    model_config = _build_example_config({"texts": [{"text": EXAMPLE_TEXT}]})

    texts: list[ScoreInput] = Field(min_length=1, max_length=MAX_BATCH_TEXT_COUNT)


class VocabularyRequest(ScoreInput, openapi_name="VocabularyRequest"):
    model_config = _build_example_config({"text": EXAMPLE_TEXT})


class CreateTextRequest(TextInput, openapi_name="NewText"):
    model_config = _build_example_config({"text": EXAMPLE_TEXT, "title": "By the sea"})

    author: LongString = ""
    url: LongString = Field("", description="Where it comes from. This address is not fetched.")
    licence: Annotated[str, Field(max_length=20_000), AfterValidator(_reject_nul)] = ""
    tags: list[ShortString] = Field([], max_length=50)
    private: bool = Field(False, description="Hide it from everyone but the token's owner.")
    scale: ScaleKey | None = Field(
        None, description="Chooses the shelf, if its language has two. By default, the school's."
    )


class SearchParameters(
    ApiSchema,
    openapi_name="SearchParameters",
    openapi_description="The library page's own. Its form checks them.",
):
    q: ShortString = Field("", description='Keywords, and "phrases" in quotes.')
    topic: ShortString = Field("", description="What it should be about. English only.")
    level: ShortString = Field("", description="A level's name, as in `counts`.")
    to: ShortString = Field("", description="The other end of a run of levels.")
    grammar: ShortString = Field("", description="A grammar point's key.")
    min_words: int | None = Field(None, ge=0, le=MAX_FILTER_WORD_COUNT)
    max_words: int | None = Field(None, ge=1, le=MAX_FILTER_WORD_COUNT)
    tag: ShortString = ""
    licence: ShortString = ""
    rated: bool = Field(False, description="Only texts that teachers have rated.")
    mine: bool = Field(False, description="Only texts that the token's owner added.")
    shelf: PartitionKey | None = Field(None, description="By default, the first that holds texts.")
    page: int = Field(1, ge=1, le=1_000_000)
    per_page: int = Field(20, ge=1, le=MAX_PAGE_SIZE)
