import errno
import socket

import pytest

from arena.models.hosted import faults


@pytest.mark.parametrize(
    ("status", "body", "fault"),
    [
        (401, "", "account"),
        (402, "", "account"),
        (403, "", "account"),
        (429, "", "account"),
        (400, "Your credit balance is too low", "account"),
        (400, "API key not valid", "account"),
        (429, "The engine is currently overloaded", "provider"),
        (503, "", "provider"),
        (500, "could not write credit_card and billing_address", "provider"),
        (400, "context_length_exceeded", "agent"),
        (400, "tool_use_failed", "agent"),
        (403, "Your input was flagged by moderation", "agent"),
        (404, "model_not_found", "agent"),
    ],
)
def test_a_status_tells_the_account_from_the_agents_side(status, body, fault):
    assert faults.from_status(status, body).fault == fault


@pytest.mark.parametrize(
    ("code", "reason", "fault"),
    [
        (1006, "", "provider"),
        (1011, "Internal error", "provider"),
        (1011, "You exceeded your current quota", "account"),
        (1011, "RESOURCE_EXHAUSTED", "account"),
        (1008, "Policy violation", "agent"),
    ],
)
def test_a_close_tells_the_account_from_the_agents_side(code, reason, fault):
    assert faults.from_close(code, reason).fault == fault


@pytest.mark.parametrize(
    ("cause", "fault"),
    [
        (OSError(errno.ENETUNREACH, "Network is unreachable"), "arena"),
        (socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution"), "arena"),
        (OSError(errno.ECONNREFUSED, "Connection refused"), "provider"),
        (OSError(errno.ETIMEDOUT, "Connection timed out"), "provider"),
    ],
)
def test_our_own_network_is_not_held_against_the_provider(cause, fault):
    wrapped = RuntimeError("An SDK's error")
    wrapped.__cause__ = cause
    assert faults.unreachable(wrapped).fault == fault
