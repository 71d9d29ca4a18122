"""The root URL configuration and the health check."""

import logging

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from annotation.models import User
from config.middleware import API_ROOT

logger = logging.getLogger(__name__)


@login_not_required
def check_health(request: HttpRequest) -> HttpResponse:
    """Respond with 200 if a database query succeeds, and with 503 otherwise."""
    try:
        # Read a table, because SQLite evaluates `SELECT 1` without reading its file.
        User.objects.exists()
    except Error as error:
        logger.warning("The health check's database query failed: %s", error)
        return HttpResponse("database unavailable", content_type="text/plain", status=503)
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("healthz", check_health, name="health"),
    path(API_ROOT, include("scoring.api.urls")),
    path("", include("annotation.urls")),
    path("", include("scoring.urls")),
]

handler400 = "config.error_views.handle_bad_request"
handler500 = "config.error_views.handle_server_error"
