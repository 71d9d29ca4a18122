"""Parses the `constraints` column of a phrase. data/README.md describes its syntax."""

import re
from functools import cache
from typing import NamedTuple

OFTEN_LITERAL = "often-literal"
CONSTRAINT_PATTERN = re.compile(r"(previous|next|subject|object)(!?)=([^\s|]+(?:\|[^\s|]+)*)")
# Stands for a constraint that rejects a particle that gives a direction: "looked out at the sea".
EXPANSION_BY_ALIAS = {
    OFTEN_LITERAL: "next!=across|along|at|from|here|into|onto|over|there|through|to|toward|towards"
}


class Constraint(NamedTuple):
    """A condition on one token in the context of a phrase."""

    role: str  # "previous", "next", "subject" or "object"
    is_negated: bool
    values: frozenset[str]  # words, lemmas, tags and word classes, of which one must match


@cache
def parse_constraint(text: str) -> Constraint:
    """Parse `text`, such as "next!=of|NN". Raise ValueError if it is malformed."""
    match = CONSTRAINT_PATTERN.fullmatch(EXPANSION_BY_ALIAS.get(text, text))
    if match is None:
        raise ValueError(f"constraint={text!r} is not ROLE=VALUES, ROLE!=VALUES or {OFTEN_LITERAL}")
    role, negation, values = match.groups()
    return Constraint(role, bool(negation), frozenset(values.split("|")))
