"""Whether a participant can reach the page, and be heard."""

import asyncio
import contextlib
import socket
import ssl
from collections.abc import AsyncIterator
from typing import Any

import httpx
from aioice import stun, turn
from aiortc.rtcicetransport import parse_stun_turn_uri

from arena.call.relay import ice
from arena.call.relay.turn import credentials
from arena.catalog.settings.deployment import Deployment
from arena.catalog.study import StudyConfig
from arena.operations.doctor.finding import Finding
from arena.store.database import Database

_TIMEOUT_SECONDS = 4
_NOT_READY = {
    "stopping": "It is stopping.",
    "media_starting": "Its media process is starting.",
    "agents_preparing": "Its agents are getting ready.",
    "disk_full": "Its disk is full.",
    "database_down": "It cannot reach its database.",
}


async def check(study: StudyConfig, database: Database) -> list[Finding]:
    deployment = database.deployment
    probes = [_https(study.settings.public_url)]
    probes += [_stun(deployment.stun_url)] if deployment.stun_url else []
    probes += [_turn(url, deployment) for url in deployment.turn_urls]
    https, *relays = await asyncio.gather(*probes)
    if not deployment.turn_urls:
        text = "There is no TURN server, so nobody can call from a network that blocks UDP."
        advice = "Run coturn, and set ARENA_TURN_URLS and ARENA_TURN_SECRET."
        relays.append(Finding("turn", "warning", text, advice))
    return [https, _ports(study, deployment), *relays]


async def _https(url: str | None) -> Finding:
    def failed(text: str, advice: str) -> Finding:
        return Finding("https", "failed", text, advice)

    if url is None:
        advice = "For participants elsewhere, set it to the https:// address that they will open."
        return Finding("https", "warning", "study.yaml has no `public_url`.", advice)
    if url.startswith("http://"):
        text = f"{url} is not HTTPS, so browsers will not open the microphone."
        return failed(text, "Put a proxy such as Caddy in front, and change `public_url`.")
    try:
        async with httpx.AsyncClient(timeout=_TIMEOUT_SECONDS) as client:
            response = await client.get(f"{url.rstrip('/')}/readyz")
        causes = [_NOT_READY.get(cause, cause) for cause in response.json()["causes"]]
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        if "CERTIFICATE" in str(error):
            advice = "Read the proxy's log. It needs ports 80 and 443 to get a certificate."
            return failed(f"The certificate of {url} is not trusted: {error}", advice)
        advice = "Point the name at this machine, open ports 80 and 443, and start the proxy."
        return failed(f"{url} does not answer: {str(error) or 'it timed out'}", advice)
    except (ValueError, KeyError, TypeError):
        text = f"{url} answers with status {response.status_code}, and not as an arena."
        return failed(text, "Start `arena serve`, and point the proxy at its port.")
    if "strict-transport-security" not in response.headers:
        text = "The server does not know that it is behind HTTPS, nor who its visitors are."
        return failed(text, "Have the proxy send X-Forwarded-Proto, and list it in ARENA_PROXIES.")
    if causes:
        return Finding("https", "warning", f"{url} answers, but takes no calls. {' '.join(causes)}")
    return Finding("https", "ok", f"{url} answers with a valid certificate, and takes calls.")


def _ports(study: StudyConfig, deployment: Deployment) -> Finding:
    address = deployment.public_address or next(iter(ice.public_addresses()), None)
    if not (address or deployment.stun_url):
        advice = "Set ARENA_PUBLIC_ADDRESS to the address that the internet knows it by."
        return Finding("ports", "warning", "This machine has no public address.", advice)
    if not deployment.udp_ports:
        advice = "Set ARENA_UDP_PORTS, such as 40000-40999, and open those in the firewall."
        return Finding("ports", "warning", "Calls take any UDP port.", advice)
    first, last = deployment.udp_ports
    # A microphone check may still hold its port when the call takes one.
    wanted = 2 * study.settings.capacity
    if (free := sum(map(_is_free, range(first, last + 1)))) < wanted:
        text = f"Only {free} UDP ports of {first}-{last} are free."
        return Finding("ports", "failed", text, f"Widen ARENA_UDP_PORTS to {wanted} or more.")
    text = f"Calls go to UDP {first}-{last} at {address or 'the address that STUN gives'}."
    advice = "A firewall cannot be seen from inside: take the microphone check from elsewhere."
    return Finding("ports", "ok", text, advice)


def _is_free(port: int) -> bool:
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("", port))
        return True
    return False


class _Inbox(asyncio.DatagramProtocol):
    def __init__(self) -> None:
        self.datagrams: asyncio.Queue[bytes] = asyncio.Queue()

    def datagram_received(self, data: bytes, addr: Any) -> None:
        self.datagrams.put_nowait(data)


@contextlib.asynccontextmanager
async def _socket(**addresses: Any) -> AsyncIterator[tuple[Any, _Inbox]]:
    sender, inbox = await asyncio.get_running_loop().create_datagram_endpoint(_Inbox, **addresses)
    with contextlib.closing(sender):
        yield sender, inbox


async def _stun(url: str) -> Finding:
    try:
        server = parse_stun_turn_uri(url)
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            _socket(remote_addr=(server["host"], server["port"])) as (sender, inbox),
        ):
            sender.sendto(bytes(stun.Message(stun.Method.BINDING, stun.Class.REQUEST)))
            seen = stun.parse_message(await inbox.datagrams.get()).attributes["XOR-MAPPED-ADDRESS"]
    except (OSError, ValueError, KeyError, OverflowError):
        advice = "Start it and open its UDP port, or unset ARENA_STUN_URL."
        return Finding("stun", "failed", f"{url} does not answer.", advice)
    return Finding("stun", "ok", f"{url} sees this machine as {seen[0]}.")


async def _turn(url: str, deployment: Deployment) -> Finding:
    relay = None
    try:
        server = parse_stun_turn_uri(url)
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            relay, _ = await turn.create_turn_endpoint(
                asyncio.DatagramProtocol,
                (server["host"], server["port"]),
                *credentials(str(deployment.turn_secret), "doctor", 60),
                ssl=server["scheme"] == "turns" or None,
                transport=server["transport"],
            )
            if deployment.public_address:
                await _send_through(relay, deployment)
    except stun.TransactionFailed as error:
        advice = "Give coturn `use-auth-secret`, with ARENA_TURN_SECRET as `static-auth-secret`."
        return Finding("turn", "failed", f"{url} refuses our credentials: {error}", advice)
    except (OSError, ValueError, OverflowError, ssl.SSLError, stun.TransactionError) as error:
        if relay:
            text = f"{url} lets us in, but what it relays does not reach this machine."
            return Finding("turn", "failed", text, "Check `allowed-peer-ip` and `external-ip`.")
        text = f"{url} does not answer: {str(error) or 'it timed out'}"
        return Finding("turn", "failed", text, "Start coturn, and open its port in the firewall.")
    finally:
        if relay:
            relay.close()
            await asyncio.sleep(0.1)  # For the allocation to be given back.
    reach = ", and relays to this machine" if deployment.public_address else ""
    return Finding("turn", "ok", f"{url} takes our credentials{reach}.")


async def _send_through(relay: turn.TurnTransport, deployment: Deployment) -> None:
    first, last = deployment.udp_ports or (0, 0)
    port = next(filter(_is_free, range(first, last + 1)), 0)
    anywhere = "::" if ":" in str(deployment.public_address) else "0.0.0.0"
    async with _socket(local_addr=(anywhere, port)) as (receiver, inbox):
        port = receiver.get_extra_info("sockname")[1]
        relay.sendto(b"doctor", (str(deployment.public_address), port))
        await inbox.datagrams.get()
