"""Limits on the rate of requests, kept in this process's memory."""

import math
import time

from fastapi import HTTPException, Request
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

# A laboratory or an office puts many participants behind one address.
PER_ADDRESS = RateLimitItemPerMinute(12_000)
PER_PARTICIPANT = RateLimitItemPerMinute(1200)
WRONG_TOKENS = RateLimitItemPerMinute(20)


class Throttle:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def spend(self, limit: RateLimitItem, who: str) -> None:
        if not self._limiter.hit(limit, who):
            raise self._refusal(limit, who)

    def require_left(self, limit: RateLimitItem, who: str) -> None:
        if not self._limiter.test(limit, who):
            raise self._refusal(limit, who)

    def _refusal(self, limit: RateLimitItem, who: str) -> HTTPException:
        wait = math.ceil(self._limiter.get_window_stats(limit, who).reset_time - time.time())
        message = f"Too many tries: the limit is {limit.amount:,} a minute. Please wait a moment."
        return HTTPException(429, message, {"Retry-After": str(max(wait, 1))})


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""
