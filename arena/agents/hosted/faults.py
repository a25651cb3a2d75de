"""Says whose fault a refused or broken connection is, and how to mend it."""

import contextlib
import re
from collections.abc import Iterator

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from arena.agents.errors import AgentError

_MAX_QUOTE = 400
_NO_CREDIT = re.compile(r"(?i)quota|credit|billing|deactivated")
_BAD_KEY = re.compile(r"(?i)api.?key|unauthenticated|authentication")
_BAD_GENERATION = re.compile(r"(?i)tool_use_failed|pars\w+ (the )?tool.?call")
_CHECK_KEY = "Check the key, and that it may use this model."
_CHECK_SETTINGS = "Check the model's name and the other settings in agents.yaml."


def is_account_problem(text: str) -> bool:
    return bool(_NO_CREDIT.search(text) or _BAD_KEY.search(text))


def refusal(cause: str) -> AgentError:
    """The provider will not do what was asked, and trying again cannot help."""
    advice = _CHECK_KEY if _BAD_KEY.search(cause) else _CHECK_SETTINGS
    if _NO_CREDIT.search(cause):
        advice = "Check the account's credit and limits."
    return AgentError("arena", f"The provider refused: {cause[:_MAX_QUOTE]}. {advice}")


def outage(cause: str) -> AgentError:
    return AgentError("provider", f"The provider failed: {cause[:_MAX_QUOTE]}")


def from_status(status: int, body: str) -> AgentError:
    cause = f"HTTP {status} {' '.join(body.split())[:_MAX_QUOTE]}".strip()
    if _BAD_GENERATION.search(body):
        return AgentError(
            "agent", f"The model wrote a tool call that its server cannot read: {cause}"
        )
    if status in (401, 403):
        return AgentError("arena", f"The provider refused: {cause}. {_CHECK_KEY}")
    passing = status >= 500 or status in (408, 409, 429)
    return outage(cause) if passing and not _NO_CREDIT.search(body) else refusal(cause)


def from_close(code: int, reason: str, ours: tuple[int, ...] = (1007, 1008)) -> AgentError:
    """`ours` are the codes with which this provider says that we asked for something wrong."""
    cause = f"closed with {code} {reason}".strip()
    return refusal(cause) if code in ours or is_account_problem(reason) else outage(cause)


@contextlib.contextmanager
def socket_faults() -> Iterator[None]:
    try:
        yield
    except InvalidStatus as error:
        body = bytes(error.response.body or b"").decode(errors="replace")
        raise from_status(error.response.status_code, body) from error
    except ConnectionClosed as error:
        code, reason = (error.rcvd.code, error.rcvd.reason) if error.rcvd else (1006, "")
        raise from_close(code, reason) from error
    except (OSError, WebSocketException) as error:
        raise unreachable(error) from error


def unreachable(error: BaseException) -> AgentError:
    cause = f"{type(error).__name__}: {error}"[:_MAX_QUOTE]
    advice = "Check the address and the network."
    return AgentError("provider", f"The provider cannot be reached ({cause}). {advice}")
