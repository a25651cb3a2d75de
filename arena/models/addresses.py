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
    try:
        parts = urlsplit(address.strip())
        is_address = parts.scheme in _AS_HTTP and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise ValueError("should be an address such as https://HOST/v1 or http://HOST:8000/v1")
    # The address is stored with every call, so it must hold no secret.
    if parts.username or parts.password or parts.query:
        raise ValueError("must hold no password and no `?`; name a key's variable in `api_key_env`")
    path = parts.path.rstrip("/").removesuffix("/realtime")
    return f"{_AS_HTTP[parts.scheme]}://{parts.netloc}{path}"


BaseUrl = Annotated[str, AfterValidator(_checked)]
