import asyncio

import pytest
from procrastinate.exceptions import ConnectorException

from arena.runtime.shared_queue import note_unawaited_error


@pytest.mark.parametrize(
    ("error", "has_traceback"), [(ConnectorException(), False), (KeyError("a bug"), True)]
)
async def test_a_job_that_ends_during_an_outage_logs_no_traceback(error, has_traceback, caplog):
    context = {"message": "Task exception was never retrieved", "exception": error}
    note_unawaited_error(asyncio.get_running_loop(), context)
    [record] = caplog.records
    assert bool(record.exc_info) == has_traceback
