"""Tests for sharing a worker's time between users."""

from types import SimpleNamespace

from scoring.jobs import fairness


def test_scheduler_shares_time_rather_than_items(monkeypatch):
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(fairness, "time", SimpleNamespace(monotonic=lambda: clock.seconds))
    scheduler = fairness.FairScheduler()
    item_seconds_by_user = {1: 20, 2: 3}

    def serve_next_user(user_ids):
        user_id = scheduler.rank_users(user_ids)[0]
        with scheduler.charge_user(user_id):
            clock.seconds += item_seconds_by_user[user_id]
        return user_id

    for _ in range(10):
        serve_next_user([1])
    # User 2 gets the credit for new users, and none for the time before joining.
    assert [serve_next_user([1, 2]) for _ in range(11)] == [2, 2, 1, 2, 2, 2, 2, 2, 2, 2, 1]
