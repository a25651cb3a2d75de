"""How many threads a local model may use."""

import os

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Small models gain nothing past four, and more would spill onto a laptop's slow cores.
THREADS = min(_CORES, 4)
