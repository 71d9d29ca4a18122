"""Views for creating, listing and revoking a user's API tokens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.common.permissions import AuthenticatedRequest
from annotation.forms.accounts import ApiTokenForm
from annotation.models import ApiToken
from annotation.models.tokens import TokenLimitError


def manage_tokens(request: AuthenticatedRequest) -> HttpResponse:
    """List the user's API tokens, and issue a new one on a valid POST."""
    user, secret = request.user, None
    form = ApiTokenForm(request.POST or None)
    if form.is_valid():
        try:
            # Render the secret in this response: a redirect would require storing it.
            secret = ApiToken.objects.issue_token(user, **form.cleaned_data)
        except TokenLimitError as error:
            form.add_error(None, str(error))
        else:
            form = ApiTokenForm()
    context = {"form": form, "secret": secret, "tokens": user.api_tokens.order_by("-pk")}
    return render(request, "annotation/tokens/list.html", context)


@require_POST
def revoke_token(request: AuthenticatedRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=token_id)
    token.delete()
    messages.success(request, f"Revoked “{token}”. It no longer works.")
    return redirect("tokens")
