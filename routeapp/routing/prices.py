"""What each edge and turn costs a driver."""

from typing import NamedTuple

import numpy as np

from routeapp.arrays import Floats
from routeapp.roads.attributes import TIME
from routeapp.roads.network import Roads
from routeapp.roads.rules import Access
from routeapp.routing.avoid import Avoid, avoided_m

# However much a driver likes a road, driving it is never free: a search needs positive costs.
_LEAST_S_PER_M = 0.002
_LEAST_WITHOUT_TIME = 1e-6

# Penalties outweigh any real cost, and entering a restricted road outweighs any avoiding.
# In float64 a sum of such still resolves the real cost to well under a millisecond.
AVOIDED_PER_M = 1e3
RESTRICTED_ENTRY = float(1 << 33)


class Terms(NamedTuple):
    """All that prices depend on. Equal terms give equal prices, so this keys the cache."""

    weights: tuple[float, ...]
    access: bytes  # of each rule, for the vehicle at the time
    top_speed_kmh: float
    avoid: frozenset[Avoid]


class Prices(NamedTuple):
    """A search minimises cost plus penalty. What is closed has an infinite penalty."""

    edge_time_s: Floats
    edge_cost: Floats
    edge_penalty: Floats
    turn_cost: Floats
    turn_penalty: Floats


def price(roads: Roads, terms: Terms) -> Prices:
    """Return the price of every edge and turn."""
    edges, turns = roads.edges, roads.turns
    weights = np.array(terms.weights)
    time_weight, length_m = terms.weights[TIME], roads.segments.length_m[edges.segment]

    time_s = np.maximum(edges.time_s, length_m * (3.6 / terms.top_speed_kmh))
    edge_cost = np.einsum("sa,a->s", roads.amounts.of_segment, weights)[edges.segment]
    edge_cost += weights[TIME] * time_s
    floor = length_m * max(_LEAST_S_PER_M * time_weight, _LEAST_WITHOUT_TIME)
    turn_cost = np.einsum("ma,a->m", roads.amounts.of_moves, weights).astype(np.float32)[turns.moves]
    turn_cost += time_weight * turns.time_s

    access = np.frombuffer(terms.access, np.int8)
    edge_access, turn_access = access[edges.rule], access[turns.rule]
    edge_penalty = avoided_m(roads, terms.avoid)[edges.segment] * AVOIDED_PER_M
    edge_penalty[edge_access == Access.CLOSED] = np.inf
    # Only stepping up to a stricter access is charged, so a trip may start or end inside.
    steps = np.maximum(turn_access, edge_access[turns.to_edge])
    steps -= edge_access.repeat(np.diff(turns.first_of_edge))
    turn_penalty = np.maximum(steps, 0) * np.float32(RESTRICTED_ENTRY)
    turn_penalty[turn_access == Access.CLOSED] = np.inf
    return Prices(
        edge_time_s=time_s,
        edge_cost=np.maximum(edge_cost, floor, out=edge_cost),
        edge_penalty=edge_penalty,
        turn_cost=np.maximum(turn_cost, 0, out=turn_cost),
        turn_penalty=turn_penalty,
    )
