"""What a proxy and Prometheus ask. Any web process gives the metrics of all replicas."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from sqlmodel import Session, col, func, select

from arena.base.problems import Outage
from arena.battles import stopping
from arena.capacity import limits, queue, worker_groups
from arena.capacity.agent_status import known_workers, read_statuses
from arena.server.access import Analyst
from arena.server.context import Arena, Context
from arena.server.timings import BUCKET_SECONDS
from arena.store.tables import Call, Lease

router = APIRouter()

_PROCESS = ["replica", "lane"]


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The server is up, whatever the state of its agents and its database."""
    return {"status": "ok"}


@router.get("/readyz")
def readiness(arena: Arena) -> JSONResponse:
    """This replica can take a call. If it cannot, the status is 503."""
    replica = arena.config.replica
    try:
        with arena.database.read() as db:
            found = {
                "stopping": worker_groups.is_draining(db, replica),
                "media_starting": not known_workers(db, "media", replica),
                "agents_preparing": read_statuses(db, replica).overall(arena.study) == "preparing",
                "disk_full": not worker_groups.has_room(db, arena.database, arena.study, replica),
            }
    except Outage:
        found = {"database_down": True}
    causes = [cause for cause, holds in found.items() if holds]
    return JSONResponse({"ready": not causes, "causes": causes}, 503 if causes else 200)


@router.get("/metrics", response_class=Response)
def metrics(arena: Arena, _: Analyst) -> Response:
    """In Prometheus's text format."""
    with arena.database.read() as db:
        found = _Found([*_of_study(db, arena), *_of_processes(db)])
    return Response(generate_latest(found), media_type=CONTENT_TYPE_LATEST)


@dataclass
class _Found:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


def _of_study(db: Session, arena: Context) -> Iterator[Metric]:
    ended = select(func.count()).where(col(Call.ending).is_not(None))
    unstored = ended.where(~col(Call.stored), ~col(Call.erased), col(Call.seconds) > 0)
    for name, text, value in (
        ("connections", "Calls and echoes", db.exec(select(func.count(col(Lease.id)))).one()),
        ("capacity", "The most at one time", arena.study.settings.capacity),
        ("queued", "Participants who wait for a line", queue.ahead_of(db, None)),
        ("counted_battles", "Battles that count", stopping.toward_target(db, arena.study)),
        ("spent", "By the prices in agents.yaml", limits.spent(db)),
        ("unprocessed_calls", "Not measured yet", db.exec(ended.where(~col(Call.processed))).one()),
        ("unexamined_calls", "Not examined yet", db.exec(ended.where(~col(Call.examined))).one()),
        (
            "unstored_records",
            "Not in the bucket yet",
            db.exec(unstored).one() if arena.database.records.is_shared else 0,
        ),
    ):
        yield GaugeMetricFamily(f"arena_{name}", text, value)
    ready = GaugeMetricFamily("arena_agent_ready", "Whether it takes calls", labels=["agent"])
    agent_statuses = read_statuses(db)
    for agent in arena.study.enabled_agents:
        ready.add_metric([agent.name], agent_statuses.of(agent.hash).status == "ready")
    yield ready


def _of_processes(db: Session) -> Iterator[Metric]:
    labels = [*_PROCESS, "status", "route"]
    requests = HistogramMetricFamily("arena_request_seconds", "Until the answer", labels=labels)
    free = GaugeMetricFamily("arena_disk_free_bytes", "For records", labels=["replica", "host"])
    for web in known_workers(db, "web"):
        if web.lane == 0:
            free.add_metric([web.replica, web.status["host"]], web.status["free_bytes"])
        for key, (*counts, seconds) in web.status.get("requests", {}).items():
            edges = [*map(str, BUCKET_SECONDS), "+Inf"]
            buckets = list(zip(edges, itertools.accumulate(counts), strict=True))
            requests.add_metric([web.replica, str(web.lane), *key.split(" ", 1)], buckets, seconds)
    endings = CounterMetricFamily("arena_calls", "Ended calls", labels=[*_PROCESS, "ending"])
    frames = CounterMetricFamily("arena_frames", "Of ended calls", labels=_PROCESS)
    late = CounterMetricFamily("arena_late_frames", "Sent over 20 ms late", labels=_PROCESS)
    for media in known_workers(db, "media"):
        process = [media.replica, str(media.lane)]
        frames.add_metric(process, media.status["frames"])
        late.add_metric(process, media.status["late_frames"])
        for ending, count in media.status["endings"].items():
            endings.add_metric([*process, ending], count)
    yield from (requests, free, endings, frames, late)
