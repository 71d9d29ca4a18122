"""Sample texts and helper functions shared by the reader tests."""

from annotation.ingestion.apparatus.hints import extract_hints
from annotation.ingestion.files import read_file
from annotation.ingestion.readers.registry import FORMATS_BY_SUFFIX

ANIMALS = ["fox", "heron", "badger", "otter", "owl", "hare", "stoat", "deer"]
LOCATIONS = ["river", "old mill", "orchard", "quarry", "school gate"]
ENGLISH_TEXT = "\n\n".join(
    f"One morning the {animal} went down to the {location}, where nobody had been for a very long "
    f"time. It waited there until the sun was high, and then the {animal} walked slowly home "
    f"from the {location} through the wet grass."
    for animal in ANIMALS
    for location in LOCATIONS
)
RUSSIAN_TEXT = (
    "Я живу в большом городе, где ещё много старых парков, музеев и театров. По вечерам мы "
    "с друзьями гуляем по набережной и долго разговариваем обо всём.\n\nЗимой здесь холодно."
)


def read_single_record(name, data):
    """Read a file that must contain exactly one record, and return that record."""
    (file_result,) = read_file(name, data)
    assert file_result.error == ""
    (record,) = file_result.records
    return record


def get_read_error(name, data):
    """Read a file that must be rejected, and return the error message."""
    (file_result,) = read_file(name, data)
    assert file_result.records == []
    return file_result.error


def read_with_hints(suffix, data):
    """Return the paragraphs that a reader extracts, and the (kind, text) of each of its hints."""
    text, spans = extract_hints(FORMATS_BY_SUFFIX[suffix].load_reader()(data).text)
    hints = [(span.kind.value, text[span.start : span.end]) for span in spans]
    return text.strip().split("\n\n"), hints
