"""Restores the lost ligatures in the OneStopEnglish texts that a library already holds."""

from contextlib import suppress

from annotation.ingestion.readers.onestopenglish import COLLECTION_NAME
from annotation.ingestion.text.ligatures import restore_ligatures
from annotation.library.visibility import DuplicateTextError
from annotation.models import Text
from scoring.library.editing import correct_text_in_place


def repair_stored_ligatures() -> None:
    """Repair each damaged text of the collection, keeping its id and ratings. Idempotent.

    A text is left unchanged if the library also has its repaired wording, or if it has apparatus,
    whose offsets would become invalid.
    """
    texts = Text.objects.filter(collection=COLLECTION_NAME, source=None)
    for text_id, revision, body in list(texts.values_list("pk", "revision", "body")):
        if (repaired_body := restore_ligatures(body)) != body:
            with suppress(DuplicateTextError):
                correct_text_in_place(text_id, revision, repaired_body)
