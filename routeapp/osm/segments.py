"""Giving each segment the properties of its way, and its edges their rules and times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from routeapp.arrays import Floats, Ints, starts_by_key
from routeapp.osm import speeds
from routeapp.osm.ferries import Crossing
from routeapp.osm.layout import Layout
from routeapp.osm.rulebook import RuleBook
from routeapp.osm.ways import RoadKind
from routeapp.roads.dead_ends import peel_dead_ends
from routeapp.roads.network import Edges, RoadClass, Segments, Texts, Trait
from routeapp.roads.rules import Access


class Road(NamedTuple):
    """What a drivable way means."""

    kind: RoadKind
    name: str
    ref: str


class Catalogue:
    """The kind and the names of each segment, with every distinct one stored once."""

    def __init__(self, roads: Sequence[Road | None], road_of_segment: Ints) -> None:
        kinds: dict[RoadKind, int] = {}
        texts = {"": 0}
        rows = [
            (
                kinds.setdefault(road.kind, len(kinds)),
                texts.setdefault(road.name, len(texts)),
                texts.setdefault(road.ref, len(texts)),
            )
            if road
            else (0, 0, 0)
            for road in roads
        ]
        self.kind, self.name, self.ref = (c[road_of_segment] for c in np.array(rows, np.int32).T)
        self.kinds, self.texts = list(kinds), Texts.of(list(texts))

    def column(self, field: str, dtype: type[np.generic]) -> Floats:
        """Return one field of `RoadKind` for each segment."""
        return np.array([getattr(kind, field) for kind in self.kinds], dtype)[self.kind]


def describe_segments(
    layout: Layout, catalogue: Catalogue, scenic_share: Floats
) -> Segments:
    """Return the segments of a layout."""
    traits = catalogue.column("traits", np.uint8).astype(np.uint8)
    traits[peel_dead_ends(layout.ends)] |= np.uint8(Trait.DEAD_END)
    has_view = (traits & int(Trait.TUNNEL)) == 0
    return Segments(
        first_point=layout.first_point,
        last_point=layout.last_point,
        ends=layout.ends,
        length_m=layout.summed(layout.piece_m).astype(np.float32),
        scenic_m=(layout.summed(layout.piece_m * scenic_share) * has_view).astype(np.float32),
        road_class=catalogue.column("road_class", np.uint8).astype(np.uint8),
        traits=traits,
        name=catalogue.name,
        ref=catalogue.ref,
        osm_way=layout.way_id[layout.way],
        osm_nodes=layout.junction_id[layout.ends],
    )


def direct_edges(
    layout: Layout,
    segments: Segments,
    catalogue: Catalogue,
    crossings: Sequence[Crossing],
    book: RuleBook,
) -> Edges:
    """Return an edge for each direction in which a segment can ever be driven."""
    rules = [rule for kind in catalogue.kinds for rule in kind.rules]
    is_open = np.array([rule.at_best() < Access.CLOSED for rule in rules]).reshape(-1, 2)
    segment, backward = np.nonzero(is_open[catalogue.kind])
    head = segments.ends[segment, 1 - backward]
    time_s = _driving_times(layout, segments, catalogue)
    for crossing in crossings:
        if crossing.duration_s:
            afloat = [each for way in crossing.kinds for each in layout.segments_of(way)]
            length_m = segments.length_m[afloat]
            time_s[afloat] = (crossing.duration_s * length_m / length_m.sum())[:, None]
    return Edges(
        first_of_segment=starts_by_key(segment, len(catalogue.kind)),
        segment=segment.astype(np.int32),
        backward=backward.astype(np.bool_),
        is_copy=np.zeros(len(segment), np.bool_),
        after_stop=np.arange(len(segment), dtype=np.int32),
        head=head,
        time_s=time_s[segment, backward],
        rule=book.numbers(rules, 2 * catalogue.kind[segment] + backward, layout.junction_place[head]),
    )


def _driving_times(layout: Layout, segments: Segments, catalogue: Catalogue) -> Floats:
    """Return each segment's time forward and backward."""
    streets = segments.ends[segments.road_class <= RoadClass.LIVING_STREET].ravel()
    is_crossing = np.bincount(streets, minlength=len(layout.junction_id)) >= 3
    townness = speeds.townness(layout.junction_place, is_crossing)[segments.ends].mean(axis=1)
    in_bends = speeds.bend_speeds_m_s(layout.points, layout.pieces)
    ceiling, is_link = catalogue.column("ceiling_kmh", np.float32), segments.have(Trait.LINK)
    times = []
    for limit in catalogue.column("limits_kmh", np.float32).T:
        kmh = np.minimum(speeds.cruising_kmh(segments.road_class, is_link, limit, townness), ceiling)
        on_straights = np.repeat(kmh / 3.6, layout.last_point - layout.first_point)
        times.append(layout.summed(layout.piece_m / np.minimum(on_straights, in_bends)))
    return np.stack(times, axis=1).astype(np.float32)
