"""Array types, and the idioms of flat arrays that are cut into runs."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]


def run_starts(lengths: Ints | Bools) -> Ints:
    """Return where each run starts when runs of these lengths lie end to end, then the total."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def starts_by_key(keys: Ints, key_count: int) -> Ints:
    """Return where each key's run starts once `keys` is sorted, then the total."""
    return run_starts(np.bincount(keys, minlength=key_count)).astype(np.int32)


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return, for every element of the given runs, the run it is in and its index."""
    run = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return run, np.arange(len(run)) + (starts - run_starts(lengths)[:-1])[run]


def locate(sorted_keys: Ints, keys: Ints) -> tuple[Ints, Bools]:
    """Return each key's index in `sorted_keys`, and whether it is really there."""
    if len(sorted_keys) == 0:
        return np.zeros(len(keys), np.int64), np.zeros(len(keys), np.bool_)
    index = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return index, sorted_keys[index] == keys


def differs_from_previous(values: NDArray[Any]) -> Bools:
    """Return which elements start a run of equal values."""
    differs = np.ones(len(values), np.bool_)
    differs[1:] = values[1:] != values[:-1]
    return differs


def z_order(x: Ints, y: Ints) -> Ints:
    """Return the place of cells on a Z curve, which keeps neighbours close. Each has 20 bits."""
    curve = np.zeros(len(x), np.int64)
    for bit in range(20):
        curve |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1
    return curve
