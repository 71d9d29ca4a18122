"""Views for signing in, setting a password and creating the first admin."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django_htmx.http import HttpResponseClientRefresh

from annotation.accounts.links import (
    PASSWORD_LINK_TOKEN_GENERATOR,
    can_create_first_admin,
    has_admin,
)
from annotation.accounts.lockout import clear_failed_logins, set_known_browser_cookie
from annotation.forms.accounts import (
    ChangePasswordForm,
    FirstAdminForm,
    NewPasswordForm,
    SignInForm,
)
from annotation.models import School, User
from annotation.partitions import ENGLISH
from annotation.views.pending_answers import save_pending_answers

# The other configured backend (django-axes) only rejects locked-out sign-in attempts.
AUTHENTICATION_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignInView(auth_views.LoginView):
    """Sign a user in, and save the answers submitted while the user was signed out."""

    template_name = "annotation/accounts/sign_in.html"
    form_class = SignInForm
    extra_context = {"has_admin": has_admin}

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # An htmx request was redirected here after the session expired. Reload the whole page.
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return super().get(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        save_pending_answers(self.request, form.get_user())
        set_known_browser_cookie(response, form.get_user())
        return response


class ChoosePasswordView(auth_views.PasswordResetConfirmView):
    """Set an active user's password from an invitation or reset link, then sign the user in."""

    template_name = "annotation/accounts/choose_password.html"
    form_class = NewPasswordForm
    token_generator = PASSWORD_LINK_TOKEN_GENERATOR
    post_reset_login = True
    post_reset_login_backend = AUTHENTICATION_BACKEND
    success_url = reverse_lazy("library")

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        clear_failed_logins(form.user)
        save_pending_answers(self.request, form.user)
        set_known_browser_cookie(response, form.user)
        return response


class ChangePasswordView(auth_views.PasswordChangeView):
    template_name = "annotation/accounts/change_password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("library")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed.")
        return super().form_valid(form)


@login_not_required
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    """Create and sign in the first admin. Respond with 404 if `token` is invalid or used."""
    form = FirstAdminForm(request.POST or None)
    with transaction.atomic():
        if not can_create_first_admin(token):
            return render(request, "annotation/accounts/expired_link.html", status=404)
        if not form.is_valid():
            return render(request, "annotation/accounts/first_admin.html", {"form": form})
        data = form.cleaned_data
        admin = User.objects.create_superuser(data["username"], data["password"])
        if data["scale_key"]:
            School.set_scale(ENGLISH, data["scale_key"])
    login(request, admin, AUTHENTICATION_BACKEND)
    response = redirect("library")
    set_known_browser_cookie(response, admin)
    return response
