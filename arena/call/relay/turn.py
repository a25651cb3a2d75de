"""The STUN and TURN servers for a browser. The credentials suit coturn's `use-auth-secret`."""

import base64
import hmac
import time
from typing import Any

from arena.catalog.settings.deployment import Deployment


def ice_servers(deployment: Deployment, holder: str, seconds: int) -> list[dict[str, Any]]:
    servers: list[dict[str, Any]] = [{"urls": [deployment.stun_url]}] if deployment.stun_url else []
    if deployment.turn_secret:
        name, password = credentials(deployment.turn_secret, holder, seconds)
        servers.append({"urls": deployment.turn_urls, "username": name, "credential": password})
    return servers


def credentials(secret: str, holder: str, seconds: int) -> tuple[str, str]:
    """The TURN server applies its quota to each holder."""
    name = f"{int(time.time()) + seconds}:{holder}"
    return name, base64.b64encode(hmac.digest(secret.encode(), name.encode(), "sha1")).decode()
