"""Tests for starting and restarting a worker's subprocesses."""

from unittest.mock import Mock

from scoring.worker import bulk_queues
from tests.support.uploads import post_upload


def test_supervisor_starts_one_subprocess_on_demand_and_delays_restart(teacher_client, monkeypatch):
    process = Mock(**{"poll.return_value": None})
    start_command = Mock(return_value=process)
    monkeypatch.setattr(bulk_queues, "start_command", start_command)
    with bulk_queues.BulkSupervisor() as supervisor:
        supervisor.start_subprocesses()
        start_command.assert_not_called()
        post_upload(teacher_client, {"large.csv": bytes(2**20)})
        for exit_code in (None, None, 0, -9, -9):
            process.poll.return_value = process.returncode = exit_code
            supervisor.start_subprocesses()
    assert [call.args for call in start_command.call_args_list] == [("drain", "uploads")] * 2
