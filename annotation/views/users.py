"""Admin views for inviting and editing users."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.accounts import invitations
from annotation.accounts.links import build_password_reset_path
from annotation.common.http import get_site_url
from annotation.common.partition_selection import get_partitions_in_use
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.forms.accounts import InvitationForm, UserAccessForm, UsernameForm
from annotation.models import School, User
from annotation.partitions import SupportedLanguage

INVITATION_ACCEPTED_MESSAGE = "Not changed: {} has already accepted the invitation."


@require_admin
def manage_users(request: AuthenticatedRequest) -> HttpResponse:
    """List the users, and create one without a password on a valid POST."""
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        invited_user = User.objects.create_user(password=None, **form.cleaned_data)
        return redirect("user", invited_user.pk)
    accounts = User.objects.order_by("-is_active", "rater__key")
    return render(request, "annotation/users/list.html", {"form": form, "accounts": accounts})


@require_admin
def edit_user(request: AuthenticatedRequest, user_id: int) -> HttpResponse:
    """Render or save the access settings of the user `user_id`, with a password reset URL."""
    if not request.POST:
        return _render_account(request, get_object_or_404(User, pk=user_id))
    # Self-demotion or self-deactivation could leave the school without an admin.
    if user_id == request.user.pk:
        raise PermissionDenied(f"user_id={user_id} is the requesting admin")
    with transaction.atomic():
        account = _lock_account_or_404(user_id)
        form = UserAccessForm(_get_languages_in_use(request), request.POST, instance=account)
        if not form.is_valid():
            return _render_account(request, account, form=form)
        form.save()
    messages.success(request, f"Saved the account of {account}.")
    return redirect("users")


@require_POST
@require_admin
@transaction.atomic
def rename_invitation(request: AuthenticatedRequest, user_id: int) -> HttpResponse:
    """Rename the user `user_id`, unless the invitation has been accepted."""
    account = _lock_account_or_404(user_id)
    form = UsernameForm(request.POST, account=account)
    if not account.is_invited:
        messages.error(request, INVITATION_ACCEPTED_MESSAGE.format(account))
    elif form.is_valid():
        invitations.rename_invitation(account, form.cleaned_data["username"])
        messages.success(request, f"The invitation is now for {account}. Its link still works.")
    else:
        return _render_account(request, account, username_form=form)
    return redirect("user", user_id)


@require_POST
@require_admin
@transaction.atomic
def delete_invitation(request: AuthenticatedRequest, user_id: int) -> HttpResponse:
    """Delete the user `user_id`, unless the invitation has been accepted. Idempotent."""
    account = User.objects.select_for_update().filter(pk=user_id).first()
    if account and not account.is_invited:
        messages.error(request, INVITATION_ACCEPTED_MESSAGE.format(account))
        return redirect("user", user_id)
    if account:
        invitations.delete_invitation(account)
    messages.success(request, "The invitation is removed. Its link no longer works.")
    return redirect("users")


def _lock_account_or_404(user_id: int) -> User:
    return get_object_or_404(User.objects.select_for_update(no_key=True), pk=user_id)


def _get_languages_in_use(request: AuthenticatedRequest) -> list[SupportedLanguage]:
    partitions = get_partitions_in_use(request.user, School.get_current())
    return [partition.language for partition in partitions]


def _render_account(
    request: AuthenticatedRequest,
    account: User,
    *,
    form: UserAccessForm | None = None,
    username_form: UsernameForm | None = None,
) -> HttpResponse:
    """Render the page of `account`. An omitted form is rendered unbound."""
    site_url = get_site_url(request)
    context = {
        "account": account,
        "form": form or UserAccessForm(_get_languages_in_use(request), instance=account),
        "username_form": username_form or UsernameForm(account=account),
        "password_reset_url": site_url + build_password_reset_path(account),
        "is_loopback_url": site_url.partition("://")[2].startswith(("localhost", "127.", "[::1]")),
    }
    return render(request, "annotation/users/detail.html", context)
