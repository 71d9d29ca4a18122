"""Tests for the names in the OpenAPI document, on which generated clients depend."""

from scoring.api.base_schema import ApiSchema
from scoring.api.urls import api

SCHEMA_NAMES = {
    "ScoreOne",
    "ScoreMany",
    "TextToScore",
    "NewText",
    "SearchParameters",
    "Problem",
    "Scored",
    "ScoredMany",
    "VocabularyRequest",
    "Vocabulary",
    "VocabularyEntry",
    "Added",
    "Report",
    "Estimate",
    "Reason",
    "Quote",
    "GrammarPoint",
    "Findings",
    "Found",
}
OPERATION_NAMES = ("score", "score_batch", "vocabulary", "add", "search", "fetch")


def test_openapi_document_keeps_published_names():
    document = api.get_openapi_schema()
    operation_ids = [
        operation["operationId"]
        for path in document["paths"].values()
        for operation in path.values()
    ]
    assert operation_ids == [f"scoring_api_views_{name}" for name in OPERATION_NAMES]
    assert set(document["components"]["schemas"]) == SCHEMA_NAMES
    assert set(document["components"]["securitySchemes"]) == {"BearerToken"}


def test_api_schema_publishes_neither_class_name_nor_docstring():
    class InternalName(ApiSchema, openapi_name="PublishedName"):
        """An internal docstring."""

    class Container(ApiSchema):
        item: InternalName

    assert Container.model_json_schema()["$defs"] == {
        "PublishedName": {"properties": {}, "title": "PublishedName", "type": "object"}
    }
