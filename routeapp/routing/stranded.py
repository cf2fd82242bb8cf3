"""Stops with no way between them: moving them off scraps of road, or saying why there is none."""

import numpy as np
import scipy.sparse
import shapely
from scipy.sparse.csgraph import connected_components

from routeapp.arrays import Floats, Ints, run_starts
from routeapp.geo import Point
from routeapp.roads.network import Roads
from routeapp.routing.metrics import Priced
from routeapp.routing.snap import Snapper, Spot

_REACH_M = 10_000.0
_SCRAP_SHARE = 0.2  # a part is a scrap beside one more than five times as long...
_SCRAP_M = 200_000  # ...unless it is a network in its own right


def reconnect(
    roads: Roads, snapper: Snapper, priced: Priced, stops: list[Point], spots: list[list[Spot]]
) -> list[list[Spot]] | None:
    """Snap every stop to one part in which each road leads to every other, if that is fair.

    It is fair to move a stop off a mere scrap, within a reach and not over the sea.
    The route then says how far it ends from the stop.
    """
    part, length_m = _parts(roads, priced)
    own_parts = [int(part[each[0].segment]) for each in spots]
    for target in sorted({*own_parts, int(length_m.argmax())}, key=lambda each: -length_m[each]):
        largest_scrap_m = min(_SCRAP_SHARE * length_m[target], _SCRAP_M)
        if any(own != target and length_m[own] > largest_scrap_m for own in own_parts):
            continue
        handicap_m = np.where(part == target, priced.handicap_m, np.float32(np.inf))
        moved = [snapper.nearest(stop, handicap_m, _REACH_M) for stop in stops]
        if all(
            new and not _over_sea(roads, old[0], new[0])
            for old, new in zip(spots, moved, strict=True)
        ):
            return moved
    return None


def _parts(roads: Roads, priced: Priced) -> tuple[Ints, Floats]:
    """Return the largest strongly connected part that each segment is in, and each part's length."""
    edges, turns, prices = roads.edges, roads.turns, priced.metric.prices
    is_open = prices.turn_penalty < np.inf
    onward, first = (
        turns.to_edge[is_open],
        run_starts(is_open).astype(np.int32)[turns.first_of_edge],
    )
    graph = scipy.sparse.csr_array((np.ones(len(onward)), onward, first), (len(edges.head),) * 2)
    _, part = connected_components(graph, connection="strong")
    length_m = np.bincount(part, roads.segments.length_m[edges.segment])
    by_size = np.argsort(length_m)
    rank = np.argsort(by_size).astype(np.int32)[part]
    return by_size[np.maximum.reduceat(rank, edges.first_of_segment[:-1])], length_m


def _over_sea(roads: Roads, one: Spot, other: Spot) -> bool:
    hop = np.array([(one.lat, one.lon), (other.lat, other.lon)])
    low, high = roads.coast.min(axis=1), roads.coast.max(axis=1)
    near = np.all((high >= hop.min(axis=0)) & (low <= hop.max(axis=0)), axis=1)
    return bool(
        shapely.crosses(shapely.linestrings(roads.coast[near]), shapely.LineString(hop)).any()
    )
