"""End-to-end test with a real `stanza.Pipeline`. Its tiny models test integration, not accuracy."""

import json

from benchmarks.harness.installation import wait_until
from scoring.engine.parser_loading import read_parser_fingerprint
from tests.support.factories import make_graded_rows, write_jsonl


def test_switch_to_stanza_reanalyses_rescores_and_retrains(stanza_models, installation, tmp_path):
    def read_analysis_states():
        return installation.query("SELECT DISTINCT parser, status FROM scoring_analysis")

    def read_score_fingerprints():
        return installation.query("SELECT DISTINCT model_fingerprint FROM scoring_score")

    rows = make_graded_rows(20)
    installation.run("import", write_jsonl(tmp_path / "rated.jsonl", rows), "--scale", "cefr")
    assert read_analysis_states() == [("spacy", "done")]
    (spacy_fingerprint,) = read_score_fingerprints()

    installation.environment |= {
        "LEVELSHELF_PARSER": "stanza",
        "LEVELSHELF_MODELS": str(stanza_models),
    }
    # Run the worker and `score` concurrently, because each takes many seconds to import PyTorch.
    installation.start("worker")
    texts_path = write_jsonl(tmp_path / "new.jsonl", [rows[0], rows[17]])
    output = installation.run("score", texts_path, "--format", "jsonl").stdout
    easy_result, hard_result = map(json.loads, output.splitlines())
    assert easy_result["value"] < hard_result["value"]

    parser_version = f"stanza+{read_parser_fingerprint('stanza', stanza_models, 'en')}"
    wait_until(lambda: read_analysis_states() == [(parser_version, "done")])
    (any_parser_fingerprint,) = read_score_fingerprints()
    installation.run("train", "--activate")
    (trained_fingerprint,) = read_score_fingerprints()
    assert len({spacy_fingerprint, any_parser_fingerprint, trained_fingerprint}) == 3
    ((parameters,),) = installation.query("SELECT parameters FROM scoring_modelversion")
    assert json.loads(parameters)["parser"] == "stanza"
