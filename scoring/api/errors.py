"""Converts exceptions to JSON error responses of the form `{"detail": message}`."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError

from annotation.common.disk_errors import is_disk_full_error
from annotation.common.throttling import TooManyRequestsError
from annotation.ingestion.errors import IngestionError
from scoring.api.score_client import ScoringUnavailableError

logger = logging.getLogger(__name__)

INVALID_TOKEN_MESSAGE = "Send a valid API token in the header “Authorization: Bearer TOKEN”."
MAX_REPORTED_ERROR_COUNT = 5
RETRY_HEADERS = {"Retry-After": "15"}


def build_error_response(
    status: int, detail: object, headers: dict[str, str] | None = None
) -> HttpResponse:
    return JsonResponse({"detail": str(detail)}, status=status, headers=headers)


def handle_exception(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    """Return the error response for `error`. Log an unexpected error and return status 500."""
    match error:
        case AuthenticationError():
            return build_error_response(401, INVALID_TOKEN_MESSAGE, {"WWW-Authenticate": "Bearer"})
        case HttpError():
            return build_error_response(error.status_code, error)
        case Http404():
            return build_error_response(404, "id: no text with this id was found.")
        case RequestDataTooBig():
            limit_megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
            return build_error_response(
                413, f"The request body exceeds the limit of {limit_megabytes} MB."
            )
        case SuspiciousOperation():
            return build_error_response(400, "The request is malformed.")
        case ValidationError():
            field_errors = error.errors[:MAX_REPORTED_ERROR_COUNT]
            return build_error_response(422, " ".join(map(_format_field_error, field_errors)))
        case IngestionError():
            return build_error_response(422, error)
        case TooManyRequestsError():
            return error.apply_to_response(build_error_response(429, error))
        case ScoringUnavailableError():
            return build_error_response(503, error, RETRY_HEADERS)
        case Exception() if is_disk_full_error(error):
            logger.error("Disk full for path=%s: %s", request.path, error)
            return build_error_response(
                503, "The server's disk is full. Try again when space is freed.", RETRY_HEADERS
            )
        case OperationalError():
            logger.error("Database error for path=%s: %s", request.path, error)
            return build_error_response(
                503, "The database is unavailable. Try again shortly.", RETRY_HEADERS
            )
    logger.exception("Unhandled exception for path=%s", request.path)
    return build_error_response(500, "Internal server error. It has been logged.")


def _format_field_error(error: dict[str, Any]) -> str:
    """Format one Pydantic validation error as `field: message.`"""
    # The location of a body field starts with "body" and the name of the view's parameter.
    source, *location = error["loc"]
    field_path = location[1:] if source == "body" else location[-1:]
    field_name = ".".join(map(str, field_path)) or source
    return f"{field_name}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
