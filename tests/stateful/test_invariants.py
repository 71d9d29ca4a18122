"""A stateful property test of ratings, edits and privacy. TEST_SEED_COUNT runs more seeds."""

import os
import random

import pytest
from django.core.cache import cache

from tests.stateful.simulation import Simulation

SEED_COUNT = int(os.environ.get("TEST_SEED_COUNT", "3"))
STEP_COUNT = 200


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_random_actions_preserve_ratings_edits_and_privacy(create_signed_in_client, seed):
    random.seed(seed)  # The site assigns texts with the global generator.
    clients = [
        create_signed_in_client("first teacher"),
        create_signed_in_client("second teacher"),
        create_signed_in_client("admin", "admin"),
    ]
    simulation = Simulation(clients, seed)

    for _ in range(STEP_COUNT):
        cache.clear()  # Resets the rate limits.
        simulation.perform_random_action()
        simulation.check_ratings()
        simulation.check_edits()
        simulation.check_privacy()

    # The run included both accepted and refused writes.
    outcomes = {("answer", 200), ("answer", 409), ("edit", True), ("edit", False), ("import", 302)}
    assert simulation.outcome_counts.keys() >= outcomes
