"""Tests that each process imports a slow library only when it uses it."""

import subprocess
import sys

from benchmarks.harness import documents


def get_imported_modules(script):
    """Run `script` in a new interpreter, and return the names of the modules it imported."""
    command = [sys.executable, "-c", f"import sys; {script}; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


def test_status_command_does_not_import_celery():
    script = "import django; django.setup(); import scoring.management.commands.status"
    assert "celery" not in get_imported_modules(script)


def test_web_process_imports_no_parser_or_document_library():
    modules = get_imported_modules("import config.wsgi, config.urls")
    assert not {"spacy", "pdfminer", "anydoc", "trafilatura", "markdown_it"} & modules


def test_sandboxed_libraries_are_not_imported_by_the_parent_process(tmp_path):
    (tmp_path / "text.pdf").write_bytes(documents.make_pdf("Hello."))
    (tmp_path / "text.docx").write_bytes(documents.make_docx("Hello."))
    script = (
        "from pathlib import Path; from annotation.ingestion.files import read_path; "
        f"assert all(map(read_path, Path({str(tmp_path)!r}).iterdir()))"
    )
    assert not {"pdfminer", "anydoc"} & get_imported_modules(script)
