"""Building banned sequences of edges into the graph of turns.

A search remembers only the edge it is on. So wherever a ban is longer than one turn, the edges
along it are copied, and a copy stands for "this edge, reached that way". The copies are the states
of an Aho-Corasick automaton over the bans, which is what makes overlapping bans come out right.
"""

from collections import defaultdict
from collections.abc import Container, Iterable

import numpy as np

from routeapp.arrays import Floats, spread, starts_by_key
from routeapp.osm.restrictions import Ban, Path
from routeapp.osm.rulebook import RuleBook
from routeapp.roads.network import Edges, Turns
from routeapp.roads.rules import Access, Clause


def apply_bans(
    edges: Edges, turns: Turns, bans: Iterable[Ban], junction_place: Floats, book: RuleBook
) -> tuple[Edges, Turns]:
    """Return the edges with their copies, and the turns that remain legal at some time."""
    clauses: dict[Path, list[Clause]] = defaultdict(list)
    states: dict[Path, int] = {}
    lawful_states: set[Path] = set()
    edge_count = len(edges.segment)
    for path, clause, is_law in bans:
        clauses[path].append(clause)
        for length in range(2, len(path)):
            states.setdefault(path[:length], edge_count + len(states))
            if is_law:
                lawful_states.add(path[:length])

    def edge_for(history: Path, among: Container[Path]) -> int:
        endings = (history[start:] for start in range(len(history) - 1))
        return next((states[ending] for ending in endings if ending in among), history[-1])

    original = np.r_[np.arange(edge_count), [state[-1] for state in states]].astype(np.int32)
    counts = np.diff(turns.first_of_edge)[original]
    from_edge, base = spread(turns.first_of_edge[original], counts)
    first_turn = starts_by_key(from_edge, len(original))
    to_edge, rule = turns.to_edge[base], turns.rule[base]
    for so_far, edge in (states | {path[:1]: path[0] for path in clauses}).items():
        for turn in range(first_turn[edge], first_turn[edge + 1]):
            history = (*so_far, int(to_edge[turn]))
            to_edge[turn] = edge_for(history, states)
            met = [c for start in range(len(so_far)) for c in clauses.get(history[start:], ())]
            if met:
                rule[turn] = book.stricter(rule[turn], met, junction_place[edges.head[so_far[-1]]])

    after_stop = np.r_[original[:edge_count], [edge_for(s, lawful_states) for s in states]]
    order = np.argsort(original, kind="stable")
    renumbered = np.empty(len(order), np.int32)
    renumbered[order] = np.arange(len(order))
    source = original[order]
    copied = Edges(
        first_of_segment=starts_by_key(edges.segment[source], len(edges.first_of_segment) - 1),
        segment=edges.segment[source],
        backward=edges.backward[source],
        is_copy=order >= edge_count,
        after_stop=renumbered[after_stop.astype(np.int32)[order]],
        head=edges.head[source],
        time_s=edges.time_s[source],
        rule=edges.rule[source],
    )
    from_edge, kept = spread(first_turn[order], counts[order])
    is_legal = book.at_best()[rule[kept]] < Access.CLOSED
    first_of_edge, kept = starts_by_key(from_edge[is_legal], len(order)), kept[is_legal]
    moves, time_s = turns.moves[base[kept]], turns.time_s[base[kept]]
    return copied, Turns(first_of_edge, renumbered[to_edge[kept]], moves, time_s, rule[kept])
