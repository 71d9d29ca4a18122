"""Tests for the conversion from ClearNLP to Universal Dependencies."""

import pytest

from scoring.engine.core.document import ROOT


@pytest.mark.parametrize(
    ("text", "expected_arcs"),
    [
        ("She sat on the roof of the house", "obl sat roof, case roof on, nmod roof house"),
        ("The soup is hot", "root - hot, cop hot is, nsubj hot soup"),
        ("The keys are in the car", "root - car, cop car are, case car in"),
        ("There is a problem", "root - is, expl is There, nsubj is problem"),
        ("It was built by monks", "nsubj:pass built It, aux:pass built was, obl:agent built monks"),
        ("We sell tea, milk and bread", "conj tea milk, conj tea bread, cc bread and"),
        ("He wants to leave", "xcomp wants leave, mark leave to"),
        ("He left without paying", "advcl left paying, mark paying without"),
        ("I know the man who called", "acl:relcl man called, nsubj called who"),
        ("She gave him my book", "iobj gave him, obj gave book, nmod:poss book my"),
        ("It made them laugh", "obj made them, xcomp made laugh"),
        ("We left because of the rain", "obl left rain, case rain because, fixed because of"),
        ("Maria Lopez paid $20", "nsubj paid Maria, flat Maria Lopez, obj paid $, nummod $ 20"),
        ("We met Dr. Maria Lopez", "obj met Maria, nmod:desc Maria Dr., flat Maria Lopez"),
        ("We saw Hyde Park in New York", "compound Park Hyde, compound York New"),
        ("It sank on May 3, 1902", "obl sank 3, nmod:unmarked 3 May, nmod:unmarked 3 1902"),
    ],
)
def test_parser_arcs_follow_universal_dependencies(parse_text, text, expected_arcs):
    tokens = parse_text(f"{text}.").tokens
    actual_arcs = set()
    for token in tokens:
        head_text = "-" if token.head == ROOT else tokens[token.head].text
        actual_arcs.add(f"{token.relation} {head_text} {token.text}")
    assert set(expected_arcs.split(", ")) <= actual_arcs
