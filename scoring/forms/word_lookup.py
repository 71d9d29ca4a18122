"""The form that identifies a word in one revision of a text."""

from django import forms


class WordLookupForm(forms.Form):
    offset = forms.IntegerField(min_value=0)  # in code points
    revision = forms.IntegerField()  # the `Text.revision` that `offset` refers to
