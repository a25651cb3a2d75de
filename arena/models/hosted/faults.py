"""Says whose fault a refused or broken connection is, and how to fix it."""

import contextlib
import errno
import re
import socket
from collections.abc import Iterator

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from arena.models.errors import AgentError

_MAX_QUOTE = 400
# An error may quote the call, in which a credit card or a billing address can come up.
_NO_CREDIT = re.compile(r"(?i)quota|credit(?!.?card)|billing(?!.?address)|deactivated")
_OVER_LIMIT = re.compile(r"(?i)rate.?limit|resource.?exhausted|session_limit|concurrency")
_OVERLOADED = re.compile(r"(?i)overloaded")
_MODERATED = re.compile(r"(?i)moderation|content.?(policy|filter)")
_BAD_KEY = re.compile(r"(?i)api.?key|unauthenticated|authentication")
_BAD_GENERATION = re.compile(r"(?i)tool_use_failed|pars\w+ (the )?tool.?call")
_CHECK_KEY = "Check the key, and that it may use this model."
_CHECK_CREDIT = "Check the account's credit and limits."
_CHECK_SETTINGS = "Check the model's name and the other settings in agents.yaml."
_OUR_NETWORK = (errno.ENETDOWN, errno.ENETUNREACH, errno.EMFILE, socket.EAI_AGAIN)


def is_account_problem(text: str) -> bool:
    return bool(_NO_CREDIT.search(text) or _BAD_KEY.search(text) or is_rate_limit(text))


def is_rate_limit(text: str) -> bool:
    return bool(_OVER_LIMIT.search(text))


def account_refusal(cause: str, advice: str = _CHECK_CREDIT) -> AgentError:
    return AgentError("account", f"The provider refused: {cause[:_MAX_QUOTE]}. {advice}")


def refusal(cause: str) -> AgentError:
    """Blames the account for a bad key or a limit, and otherwise the agent's settings."""
    if _NO_CREDIT.search(cause) or is_rate_limit(cause):
        return account_refusal(cause)
    if _BAD_KEY.search(cause):
        return account_refusal(cause, _CHECK_KEY)
    return AgentError("agent", f"The provider refused: {cause[:_MAX_QUOTE]}. {_CHECK_SETTINGS}")


def outage(cause: str) -> AgentError:
    return AgentError("provider", f"The provider failed: {cause[:_MAX_QUOTE]}")


def from_status(status: int, body: str) -> AgentError:
    cause = f"HTTP {status} {' '.join(body.split())[:_MAX_QUOTE]}".strip()
    if _BAD_GENERATION.search(body):
        return AgentError(
            "agent", f"The model wrote a tool call that its server cannot read: {cause}"
        )
    if status in (401, 403) and not _MODERATED.search(body):
        return account_refusal(cause, _CHECK_CREDIT if _NO_CREDIT.search(body) else _CHECK_KEY)
    if status in (402, 429):
        return outage(cause) if _OVERLOADED.search(body) else account_refusal(cause)
    is_temporary = status >= 500 or status in (408, 409)
    return outage(cause) if is_temporary and not is_account_problem(body) else refusal(cause)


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
    message = f"The provider cannot be reached ({cause}). {advice}"
    return AgentError("arena" if _is_our_network(error) else "provider", message)


def _is_our_network(error: BaseException | None) -> bool:
    """Whether this machine has no route, no name server or no free socket."""
    while error:
        if isinstance(error, OSError) and error.errno in _OUR_NETWORK:
            return True
        error = error.__cause__ or error.__context__
    return False
