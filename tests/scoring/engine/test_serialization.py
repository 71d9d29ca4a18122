"""Pins the stored formats, so that renaming a Python field cannot change them."""

import zlib

import numpy as np
import pytest

from scoring.engine.ml.calibration import KernelCorrection
from scoring.engine.ml.metrics import compute_metrics
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.spans import SentenceSpan, SpanIndex, WordForm


@pytest.mark.parametrize(
    ("language_code", "parser_name", "expected"),
    [
        ("en", "spacy", "a1eb4644e276dec6"),
        ("en", "stanza", "4a99cc55e5544df8"),
        ("ru", "slovnet", "06275701b2ea9de7"),
        ("ru", "stanza", "a08b6457342869b8"),
    ],
)
def test_pretrained_model_fingerprint_is_unchanged(language_code, parser_name, expected):
    """A new fingerprint rescores every library. Update it only after `build_starter`."""
    assert load_pretrained_model(language_code, parser_name).model.fingerprint == expected


def test_trained_model_to_json_keeps_stored_keys():
    assert list(load_pretrained_model("ru", "slovnet").to_json()) == ["model", "held_out"]


def test_kernel_correction_json_round_trip_keeps_stored_keys():
    stored = KernelCorrection(np.ones((3, 2)), np.zeros((4, 2)), np.ones(4)).to_json()
    assert [(key, array["dtype"], array["shape"]) for key, array in stored.items()] == [
        ("axes", "<f2", [3, 2]),
        ("landmarks", "<f2", [4, 2]),  # the stored name of `inducing_points`
        ("weights", "<f8", [4]),
    ]
    assert KernelCorrection.from_json(stored).to_json() == stored


def test_metrics_keep_stored_keys():
    values = np.array([1.0, 2.0])
    assert list(compute_metrics(values, values, round)) == ["mae", "rmse", "exact", "pearson"]


def test_span_index_to_bytes_keeps_stored_layout():
    span_index = SpanIndex.from_rows(
        [SentenceSpan(0, 15, 4, 1.5)],
        [(4, 8, WordForm("give", "gave", 2.5, "VERB", "VBD", "give up"))],
        [(4, "idiom", "give up", [[4, 8], [12, 14]])],
    )
    header, _, locations = zlib.decompress(span_index.to_bytes()).partition(b"\n")
    assert header == (
        b'[[[0,15,4,1.5]],[["give","gave",2.5,"VERB","VBD","give up"]],'
        b'[["idiom","give up",[[0,4],[8,10]]]],12]'
    )
    assert np.frombuffer(locations, "<i4").tolist() == [4, 4, 0, 4, 10, 0]
