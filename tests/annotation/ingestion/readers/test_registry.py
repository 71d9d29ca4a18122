from annotation.ingestion.file_types import UNSUPPORTED_FORMATS
from annotation.ingestion.files import READABLE_SUFFIXES
from annotation.ingestion.readers.registry import DOCUMENT_FORMATS


def test_every_format_has_an_importable_reader():
    assert all(callable(document_format.load_reader()) for document_format in DOCUMENT_FORMATS)


def test_each_suffix_belongs_to_one_format():
    suffixes = [
        suffix for document_format in DOCUMENT_FORMATS for suffix in document_format.suffixes
    ]
    assert len(suffixes) == len(set(suffixes))
    assert not set(READABLE_SUFFIXES) & set(UNSUPPORTED_FORMATS)
