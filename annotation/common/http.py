"""Helpers for absolute URLs and file download responses."""

import mimetypes

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header


def get_site_url(request: HttpRequest) -> str:
    """Return the base URL for absolute links: `PUBLIC_URL`, or else the origin of `request`."""
    public_url: str = settings.PUBLIC_URL
    return public_url or request.build_absolute_uri("/").rstrip("/")


def build_download_response(filename: str, content: bytes) -> HttpResponse:
    """Return `content` as an attachment, with the content type guessed from `filename`."""
    content_type = mimetypes.guess_type(filename)[0] or "application/octet-stream"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type, headers=headers)
