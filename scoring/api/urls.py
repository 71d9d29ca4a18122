"""Configures the API's authentication, reference page, error handlers and URL patterns."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, re_path, reverse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.docs import DocsBase
from ninja.security import HttpBearer

from annotation.common import throttling
from annotation.models import ApiToken, User
from scoring.api.errors import build_error_response, handle_exception
from scoring.api.views import router

type View = Callable[..., HttpResponse]


class BearerToken(HttpBearer):
    """Authenticates and rate-limits by API token. The class name is published in OpenAPI."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        api_token = ApiToken.objects.find_by_secret(token)
        if api_token is None:
            return None
        throttling.API_RATE_LIMIT.consume(api_token.user)
        api_token.record_use()
        request.user = api_token.user
        return api_token.user


class SelfHostedSwaggerDocs(DocsBase):
    """Serves Swagger UI from local static files. Ninja's default page loads it from a CDN."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        return render(
            request, "scoring/api/reference.html", {"spec": self.get_openapi_url(api, kwargs)}
        )


api = NinjaAPI(
    title="Levelshelf API",
    version="1",
    description="Level, add, fetch and search texts. Make a token on your account page, and send "
    "it as `Authorization: Bearer TOKEN`.",
    urls_namespace="api",
    auth=BearerToken(),
    docs=SelfHostedSwaggerDocs(),
    default_router=router,
)
for exception_class in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(exception_class, handle_exception)


def _wrap_api_view(view: View) -> View:
    """Exempt `view` from the session login and CSRF checks, and convert its 405 response to JSON.

    Token authentication replaces both checks.
    """

    @csrf_exempt
    @login_not_required
    def wrapped_view(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        response = view(request, **kwargs)
        if response.status_code == 405:
            return build_error_response(
                405,
                f"Method {request.method} is not allowed. Use {response['Allow']}.",
                {"Allow": response["Allow"]},
            )
        return response

    return wrapped_view


def _handle_unknown_url(request: HttpRequest) -> HttpResponse:
    return build_error_response(
        404, f"No API endpoint matches this URL. See {reverse('api:openapi-view')}."
    )


app_name = "api"
urlpatterns = [
    *(
        URLPattern(url_pattern.pattern, _wrap_api_view(url_pattern.callback), name=url_pattern.name)
        for url_pattern in api.urls[0]
        if isinstance(url_pattern, URLPattern) and url_pattern.name != "api-root"
    ),
    # Ninja reverses "api-root" to get its URL prefix. Its default view would respond with HTML.
    re_path("", _wrap_api_view(_handle_unknown_url), name="api-root"),
]
