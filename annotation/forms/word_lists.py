"""The forms that upload a word list and correct the level of one word."""

from typing import Any, NamedTuple

from django import forms
from django.core import signing

from annotation.common.form_fields import LevelField, read_upload
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.word_lists import LETTER_PATTERN, read_word_list
from annotation.library import word_lists
from annotation.library.word_keys import make_word_key
from annotation.library.word_list_levels import Entries, resolve_difficulties, select_list_partition
from annotation.models import User, WordCorrection, WordList
from annotation.partitions import Partition

SIGNING_SALT = "word-list-upload"
# The keys are the values of the "on_conflict" submit buttons.
SAVE_FUNCTIONS = {
    "": word_lists.create_word_list,
    "replace": word_lists.replace_word_list,
    "keep": word_lists.create_numbered_word_list,
}


class ParsedUpload(NamedTuple):
    name: str
    entries: Entries


class WordListForm(forms.Form):
    """A word list file, with a default level for words that have none.

    A list in another language or on another scale changes `partition`. If the form needs a level or
    has a name conflict, it sets `pending_upload`, which the next POST returns in `signed_upload`.
    """

    file = forms.FileField(
        help_text="A text file with a word or phrase to a line, or a CSV file or spreadsheet with "
        "a column of words and a column of levels, or with a column for each level."
    )
    signed_upload = forms.CharField(required=False)
    on_conflict = forms.ChoiceField(required=False, choices=[(key, key) for key in SAVE_FUNCTIONS])

    def __init__(self, partition: Partition, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.pending_upload: ParsedUpload | None = None
        self.has_name_conflict = False
        self.fields["file"].required = not self.data.get("signed_upload")
        self._set_partition(partition)

    def _set_partition(self, partition: Partition) -> None:
        self.partition = partition
        self.fields["level"] = LevelField(
            partition.scale, blank_label="The file gives each word’s level", label="Known at"
        )
        # `self["level"]` is cached, and would render the previous partition's choices.
        self["level"].field = self.fields["level"]

    def sign_pending_upload(self) -> str:
        return signing.dumps(self.pending_upload, salt=SIGNING_SALT, compress=True)

    def save(self) -> WordList | None:
        """Save and return the word list, or else return None and set the form's error state."""
        try:
            upload = self._read_upload()
        except IngestionError as error:
            self.add_error("file", str(error))
            return None
        default_level = self.cleaned_data["level"]
        partition = select_list_partition(upload.entries, self.partition)
        if partition.key != self.partition.key:
            default_level = None  # It was selected on the scale of the other partition.
            self._set_partition(partition)
        try:
            difficulties = resolve_difficulties(upload.entries, partition, default_level)
        except IngestionError as error:
            needs_level = not default_level and any(not level for _, level in upload.entries)
            self.pending_upload = upload if needs_level else None
            self.add_error("level" if needs_level else "file", str(error))
            return None
        save_function = SAVE_FUNCTIONS[self.cleaned_data["on_conflict"]]
        if not (word_list := save_function(partition, upload.name, difficulties)):
            self.pending_upload, self.has_name_conflict = upload, True
        return word_list

    def _read_upload(self) -> ParsedUpload:
        if file := self.cleaned_data["file"]:
            return ParsedUpload(file.name, read_word_list(file.name, read_upload(file)))
        try:
            return ParsedUpload(
                *signing.loads(self.cleaned_data["signed_upload"], salt=SIGNING_SALT)
            )
        except signing.BadSignature as error:
            raise IngestionError("Choose the file again.") from error


class WordCorrectionForm(forms.Form):
    """Sets the school's level for a headword or phrase. An empty level deletes the correction."""

    word = forms.CharField(max_length=WordCorrection.MAX_WORD_LENGTH)
    # The variant of `word` that the teacher saw, such as "color". Only the confirmation uses it.
    spelling = forms.CharField(max_length=WordCorrection.MAX_WORD_LENGTH, required=False)

    def __init__(self, partition: Partition, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.partition = partition
        self.fields["level"] = LevelField(partition.scale, blank_label="No correction")

    def clean_word(self) -> str:
        word = " ".join(self.cleaned_data["word"].split())
        if not LETTER_PATTERN.search(make_word_key(word)):
            raise forms.ValidationError("Give a word or a phrase.")
        return word

    def save(self, user: User) -> None:
        word, level = self.cleaned_data["word"], self.cleaned_data["level"]
        if level:
            word_lists.set_word_correction(self.partition, word, level, user)
        else:
            word_lists.delete_word_correction(self.partition, word)
