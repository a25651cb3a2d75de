"""Kills a study's processes at random moments, and takes away what it needs, under simulated calls.

unshare --net --mount sh -c 'ip link set lo up && python -m benchmarks.outages'
"""

import argparse
import asyncio
import contextlib
import io
import itertools
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.cluster import TARGETS, Cluster
from tests.support.crowd import Crowd, witnesses
from tests.support.server import make_study, require_own_network
from tests.support.services import Postgres, Storage, filled, set_variables, small_disk

PEOPLE = 4
# Some end within a lease's ten seconds, and some outlast it.
OUTAGE_SECONDS = (1, 15)


async def run(root: Path, is_shared: bool, kills: int, outages: int) -> dict:
    ledger, blows = root / "ledger", Counter()
    folder = make_study(root / "study", witnesses(ledger))
    with contextlib.ExitStack() as stack:
        stack.enter_context(small_disk(folder / "data", 900))

        @contextlib.asynccontextmanager
        async def down(service):
            await asyncio.to_thread(service.crash)
            yield
            await asyncio.to_thread(service.start)

        @contextlib.asynccontextmanager
        async def full_disk():
            with filled(folder / "data"):
                yield

        @contextlib.asynccontextmanager
        async def provider_down():
            ledger.with_suffix(".down").touch()
            yield
            ledger.with_suffix(".down").unlink()

        kinds = {"full disk": full_disk, "provider down": provider_down}
        if is_shared:
            postgres, storage = map(stack.enter_context, (Postgres(durable=True), Storage()))
            url = stack.enter_context(postgres.database())
            set_variables(folder, {"ARENA_DATABASE_URL": url} | storage.bucket())
            kinds |= {
                "database down": lambda: down(postgres),
                "storage down": lambda: down(storage),
            }
        cluster = stack.enter_context(Cluster(folder, 2 if is_shared else 1))
        async with Crowd(cluster.urls, PEOPLE, ledger) as crowd:
            targets = random.sample(list(itertools.islice(itertools.cycle(TARGETS), kills)), kills)
            for kind in targets + list(kinds) * outages:
                await crowd.is_talking()
                await asyncio.sleep(random.uniform(0, 4))
                if kind in TARGETS:
                    await asyncio.to_thread(cluster.kill, random.randrange(len(cluster.urls)), kind)
                    kind = f"kill -9 {kind}"
                else:
                    async with kinds[kind]():
                        await asyncio.sleep(random.uniform(*OUTAGE_SECONDS))
                    await crowd.each_votes_again()
                blows[kind] += 1
                print(blows.total(), kind, f"({len(crowd.votes)} votes so far)", file=sys.stderr)
            await crowd.each_votes_again()
        return {"blows": blows} | crowd.audit(cluster.servers[0].database)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50, help="For each set-up")
    parser.add_argument("--outages", type=int, default=2, help="Of each kind, for each set-up")
    parser.add_argument("--set-ups", nargs="+", default=["sqlite", "replicas"])
    options = parser.parse_args()
    require_own_network()
    for set_up in options.set_ups:
        server_logs = contextlib.redirect_stdout(io.StringIO())
        with tempfile.TemporaryDirectory() as root, server_logs:
            found = asyncio.run(
                run(Path(root), set_up == "replicas", options.kills, options.outages)
            )
        print(set_up, json.dumps(found, indent=2), flush=True)


if __name__ == "__main__":
    main()
