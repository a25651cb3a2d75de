"""A provider's address in agents.yaml."""

import contextlib
import ipaddress
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

_AS_HTTP = {"http": "http", "https": "https", "ws": "http", "wss": "https"}


def is_this_machine(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _checked(address: str) -> str:
    parts = urlsplit(address.strip())
    if parts.scheme not in _AS_HTTP or not parts.hostname or parts.port == 0:
        raise ValueError("should be an address that starts with https:// or http://")
    # The address is stored with every call, so it must hold no secret.
    if parts.username or parts.password or parts.query:
        raise ValueError("must hold no password and no `?`; name a key's variable in `api_key_env`")
    path = parts.path.rstrip("/").removesuffix("/realtime")
    return f"{_AS_HTTP[parts.scheme]}://{parts.netloc}{path}"


BaseUrl = Annotated[str, AfterValidator(_checked)]
