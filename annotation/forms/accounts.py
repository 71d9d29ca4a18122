"""Forms for sign-in, passwords, user accounts and API tokens."""

import secrets
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UsernameField,
)
from django.contrib.auth.password_validation import validate_password

from annotation.models import School, User
from annotation.models.users import normalize_name
from annotation.partitions import ENGLISH, LANGUAGES, SupportedLanguage

PASSWORD_HELP_TEXT = "At least 8 characters, and not a common password."


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an active account.",
    }


class UsernameForm(forms.Form):
    """Rejects a username whose normalized form belongs to an account other than `account`."""

    username = UsernameField(label="Name", max_length=80, help_text="Used to sign in.")

    def __init__(self, *args: Any, account: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.account = account
        if account:
            self.initial["username"] = account.username

    def clean_username(self) -> str:
        name = " ".join(self.cleaned_data["username"].split())
        if User.objects.filter(rater__key=normalize_name(name)).first() not in (None, self.account):
            raise forms.ValidationError("There is already an account with this name.")
        return name


class InvitationForm(UsernameForm):
    """The username and role of an invited user."""

    role = forms.ChoiceField(choices=User.Role.choices)


class FirstAdminForm(UsernameForm):
    """The username and password of the first admin account, and the school's English scale."""

    password = forms.CharField(
        strip=False,
        help_text=PASSWORD_HELP_TEXT,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    scale_key = forms.ChoiceField(
        label="Level names for English",
        choices=[
            (scale.key, f"{scale.name}: {scale.levels[0].name} to {scale.levels[-1].name}")
            for scale in ENGLISH.scales
        ],
        initial=lambda: School.get_current().get_scale(ENGLISH).key,
        required=False,
        help_text="You can change this later, under Settings.",
        widget=forms.RadioSelect,
    )

    def clean_password_again(self) -> str:
        confirmation: str = self.cleaned_data["password_again"]
        if self.cleaned_data.get("password", confirmation) != confirmation:
            raise forms.ValidationError("The two passwords are not the same.")
        return confirmation


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]  # generic only in stubs
    """Django's `SetPasswordForm` with shorter help text."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP_TEXT
        confirmation_field = self.fields["new_password2"]
        confirmation_field.label = "New password again"
        confirmation_field.help_text = ""


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    """A `NewPasswordForm` that also requires the current password."""


class ApiTokenForm(forms.Form):
    """The name of a new API token. `idempotency_key` is random for each rendered form."""

    name = forms.CharField(label="What is it for?", max_length=80, help_text="Such as Moodle.")
    idempotency_key = forms.CharField(
        required=False, initial=secrets.token_urlsafe, widget=forms.HiddenInput
    )


class UserAccessForm(forms.ModelForm[User]):
    """A user's role, active status and rating languages.

    The language choices are English, the user's current languages and `languages_in_use`. The
    field is omitted if English is the only choice.
    """

    class Meta:
        model = User
        fields = ["role", "is_active"]
        labels = {"is_active": "Can sign in"}
        help_texts = {
            "is_active": "Untick this for someone who has left. The ratings stay. "
            "Sign-ins, password links and API tokens end for good."
        }

    def __init__(
        self, languages_in_use: Iterable[SupportedLanguage], *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        language_codes = {
            ENGLISH.code,
            *self.instance.languages,
            *(language.code for language in languages_in_use),
        }
        if len(language_codes) > 1:
            self.fields["languages"] = forms.MultipleChoiceField(
                label="Rates texts in",
                choices=[
                    (code, language.name)
                    for code, language in LANGUAGES.items()
                    if code in language_codes
                ],
                initial=self.instance.languages,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def save(self, commit: bool = True) -> User:
        self.instance.languages = self.cleaned_data.get("languages", self.instance.languages)
        # Also on reactivation, because release 0.3.0 revoked nothing on deactivation.
        if "is_active" in self.changed_data:
            self.instance.revoke_credentials()
        return super().save(commit)
