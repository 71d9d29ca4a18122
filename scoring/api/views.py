"""The API endpoints.

Each endpoint sets its published OpenAPI strings explicitly, because django-ninja would otherwise
derive them from the function's name and docstring. `shelf` is the public name for the key of a
`Partition`: one language on one difficulty axis.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from django.http import QueryDict
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from ninja.errors import HttpError

from annotation.common import throttling
from annotation.common.http import get_site_url
from annotation.common.partition_selection import get_partitions_in_use
from annotation.common.permissions import AuthenticatedRequest
from annotation.ingestion.records import Record, make_record
from annotation.models import School, Text
from annotation.partitions import detect_language
from annotation.scales import SCALES
from scoring.api import request_schemas, response_schemas, serializers
from scoring.api.score_client import extract_vocabulary_via_worker, score_records_via_worker
from scoring.forms.search import SearchForm
from scoring.inference.predict import SCALE_MISMATCH_MESSAGE, serialize_score_result
from scoring.library.add_texts import add_records
from scoring.library.uploads import apply_privacy_to_duplicates
from scoring.search.results import load_search_results

# Limits one request to a few seconds of parsing, during which interactive scoring has to wait.
MAX_SCORE_WORD_COUNT = 50_000
# Ranking senses takes over 1 ms per word, so 50,000 words would exceed the worker's timeout.
MAX_VOCABULARY_WORD_COUNT = 10_000
MAX_CHARACTERS_PER_WORD = 10
ERROR_RESPONSES = dict.fromkeys((401, 422, 429, 503), response_schemas.ErrorResponse)
POST_ERROR_RESPONSES = dict.fromkeys((400, 413, *ERROR_RESPONSES), response_schemas.ErrorResponse)

router = Router(tags=["Texts"])


@router.post(
    "/score",
    response={200: response_schemas.ScoreResponse, **POST_ERROR_RESPONSES},
    summary="Level a text",
    description="Answers with its level, and stores nothing.",
    operation_id="scoring_api_views_score",
    url_name="score",
)
def score_text(
    request: AuthenticatedRequest, payload: request_schemas.SingleScoreRequest
) -> response_schemas.ScoreResponse:
    """Score one text without storing it."""
    return _score_inputs([payload], payload.scale)[0]


@router.post(
    "/score/batch",
    response={200: response_schemas.BatchScoreResponse, **POST_ERROR_RESPONSES},
    summary="Level several texts",
    description="Answers with a result for each, in order, and stores nothing.",
    operation_id="scoring_api_views_score_batch",
    url_name="score_batch",
)
def score_batch(
    request: AuthenticatedRequest, payload: request_schemas.BatchScoreRequest
) -> response_schemas.BatchScoreResponse:
    """Score several texts without storing them."""
    return response_schemas.BatchScoreResponse(results=_score_inputs(payload.texts, payload.scale))


@router.post(
    "/vocabulary",
    response={200: response_schemas.VocabularyResponse, **POST_ERROR_RESPONSES},
    summary="List a text's words and phrases",
    description="Answers with the level, definition and easier substitutes of each, "
    "and stores nothing.",
    operation_id="scoring_api_views_vocabulary",
    url_name="vocabulary",
)
def list_vocabulary(
    request: AuthenticatedRequest, payload: request_schemas.VocabularyRequest
) -> response_schemas.VocabularyResponse:
    """List the entries of one text without storing it."""
    (record,) = _build_records([payload], MAX_VOCABULARY_WORD_COUNT)
    return response_schemas.VocabularyResponse.model_validate(
        {"id": record.id, "entries": extract_vocabulary_via_worker(record)}
    )


@router.post(
    "/texts",
    response={
        200: response_schemas.CreateTextResponse,
        201: response_schemas.CreateTextResponse,
        **POST_ERROR_RESPONSES,
    },
    summary="Add a text to the library",
    description="Answers at once: 201, or 200 with the first copy. "
    "Fetch it until its status is `done`.",
    operation_id="scoring_api_views_add",
    url_name="add",
)
def create_text(
    request: AuthenticatedRequest, payload: request_schemas.CreateTextRequest
) -> Status[response_schemas.CreateTextResponse]:
    """Store a text and queue its analysis. Return status 200 for a duplicate, otherwise 201."""
    throttling.ADD_TEXT_RATE_LIMIT.consume(request.user)
    record, scale = _make_input_record(payload), SCALES.get(payload.scale or "")
    if not record.text:
        raise HttpError(422, "text: must not be blank.")
    if scale:
        language = detect_language(record)
        if scale not in language.scales:
            raise HttpError(422, SCALE_MISMATCH_MESSAGE.format(language.name, scale.key))
    add_result = add_records(
        [record], scale=scale, added_by=request.user, is_private=payload.private, is_urgent=True
    )
    apply_privacy_to_duplicates(add_result, request.user, payload.private)
    text_detail = get_text(request, add_result.text_ids[0])
    response = response_schemas.CreateTextResponse(
        **text_detail.model_dump(), duplicate=not add_result.new_text_count
    )
    return Status(200 if response.duplicate else 201, response)


@router.get(
    "/texts",
    response={200: response_schemas.SearchResponse, **ERROR_RESPONSES},
    summary="Search the library",
    description="The best matches come first, or else the newest texts.",
    operation_id="scoring_api_views_search",
    url_name="search",
)
def search_texts(
    request: AuthenticatedRequest, parameters: Query[request_schemas.SearchParameters]
) -> response_schemas.SearchResponse:
    """Return one page of the texts that match the query parameters."""
    user, school = request.user, School.get_current()
    partition = (
        school.get_partition(parameters.shelf)
        if parameters.shelf
        else get_partitions_in_use(user, school)[0]
    )
    form_data = QueryDict(mutable=True)
    form_data.update({name: str(value) for name, value in parameters if value is not None})
    form = SearchForm(user, partition, form_data)
    if parameters.topic and "topic" not in form.fields:
        raise HttpError(422, f"topic: {partition.language.name} texts cannot be searched by topic.")
    if not form.is_valid():
        messages = [f"{name}: {errors[0]}" for name, errors in form.errors.items()]
        raise HttpError(422, " ".join(messages))
    search = form.build_search()
    scale = partition.scale
    site_url = get_site_url(request)
    offset = (parameters.page - 1) * parameters.per_page
    text_ids = search.get_text_ids(offset, offset + parameters.per_page)
    results = load_search_results(user, text_ids, scale, search.query)
    return response_schemas.SearchResponse(
        shelf=partition.key,
        scale=scale.key,
        total=search.total_count,
        page=parameters.page,
        pages=math.ceil(search.total_count / parameters.per_page),
        counts={level.name: search.counts_by_level[level] for level in scale.levels},
        results=[
            serializers.serialize_search_result(result, scale, site_url) for result in results
        ],
    )


@router.get(
    "/texts/{int:id}",
    response={
        200: response_schemas.TextDetailResponse,
        404: response_schemas.ErrorResponse,
        **ERROR_RESPONSES,
    },
    summary="Fetch a text",
    description="Its words, its level, the reasons for it, and the grammar in it.",
    operation_id="scoring_api_views_fetch",
    url_name="fetch",
)
def get_text(request: AuthenticatedRequest, id: int) -> response_schemas.TextDetailResponse:
    """Return the text with primary key `id`, if it is visible to the user."""
    visible_texts = Text.objects.visible_to(request.user).select_related("analysis", "score")
    text = get_object_or_404(visible_texts, pk=id)
    return serializers.serialize_text_detail(text, request.user, get_site_url(request))


def _score_inputs(
    inputs: Sequence[request_schemas.ScoreInput], scale_key: str | None
) -> list[response_schemas.ScoreResponse]:
    records = _build_records(inputs, MAX_SCORE_WORD_COUNT)
    results = score_records_via_worker(records, scale_key or "")
    return [
        response_schemas.ScoreResponse.model_validate(serialize_score_result(result))
        for result in results
    ]


def _build_records(
    inputs: Sequence[request_schemas.ScoreInput], max_word_count: int
) -> list[Record]:
    """Check the total size of `inputs`, and convert them. The default id is the 1-based index."""
    texts = [score_input.text for score_input in inputs]
    max_character_count = MAX_CHARACTERS_PER_WORD * max_word_count
    if (
        sum(len(text) for text in texts) > max_character_count
        or sum(len(text.split()) for text in texts) > max_word_count
    ):
        raise HttpError(
            413,
            f"text: the total exceeds the limit of {max_word_count:,} words or "
            f"{max_character_count:,} characters per request. "
            "Send less text, or add a long text to the library.",
        )
    return [
        replace(
            _make_input_record(score_input),
            id=index if score_input.id is None else score_input.id,
        )
        for index, score_input in enumerate(inputs, start=1)
    ]


def _make_input_record(text_input: request_schemas.TextInput) -> Record:
    record = make_record(text_input.model_dump())
    return record.keep_apparatus() if text_input.keep_apparatus else record
