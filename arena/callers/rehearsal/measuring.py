"""Turn-taking as the caller met it, from its own clean speech and what it heard."""

import numpy as np
from numpy.typing import NDArray


def measurements(recording: NDArray[np.int16]) -> dict[str, list[float]]:
    return {}
