"""End-to-end tests of the `score` and `import` commands on each file format."""

import json

from benchmarks.harness.documents import make_docx, make_epub, make_html, make_pdf, make_zip
from tests.support.factories import SAMPLE_TEXTS


def test_score_command_returns_same_level_for_all_formats(installation, tmp_path):
    text = "\n\n".join(SAMPLE_TEXTS[5:12])
    files = {
        "a.txt": text.encode(),
        "a.md": text.encode(),
        "a.pdf": make_pdf(text, column_count=2, header="The Reading Club"),
        "a.html": make_html(text),
        "a.zip": make_zip({"a.docx": make_docx(text), "a.epub": make_epub(text)}),
    }
    input_directory = tmp_path / "texts"
    input_directory.mkdir()
    for name, data in files.items():
        (input_directory / name).write_bytes(data)
    stdout = installation.run(
        "score", input_directory, "--scale", "cefr", "--format", "jsonl"
    ).stdout
    levels = [json.loads(line)["value"] for line in stdout.splitlines()]
    assert len(levels) == 6
    assert max(levels) - min(levels) <= 0.1


def test_import_command_reports_errors_and_warnings_per_zip_entry(installation, tmp_path):
    entries = {
        "a.csv": "text,Anna\nWe went home.,B1",
        "b.pages": "",
        "c.txt": SAMPLE_TEXTS[0],
    }
    zip_path = tmp_path / "bundle.zip"
    zip_path.write_bytes(make_zip(entries))
    result = installation.run("import", zip_path, "--no-wait", expect_success=False)
    assert f"{zip_path}/a.csv: Not read as levels: “anna”" in result.stderr
    assert f"{zip_path}/b.pages: This is an Apple Pages document" in result.stderr
    assert installation.get_status()["texts"] == 2
