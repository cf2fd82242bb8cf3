"""Planning on one map: from stops and a driver's wishes to routes."""

import contextlib
import functools
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from routeapp.arrays import Floats
from routeapp.errors import NoRouteError, OffMapError
from routeapp.geo import Point, great_circle_m, unwrapped
from routeapp.roads.attributes import DEFAULT_WEIGHTS
from routeapp.roads.network import Roads
from routeapp.roads.timetable import Timetable
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import Avoid
from routeapp.routing.hierarchy import NONE, Hierarchy
from routeapp.routing.legs import Leg, LegFinder
from routeapp.routing.matching import Matcher, Piece, open_tariff
from routeapp.routing.metrics import Metrics, Priced
from routeapp.routing.prices import Terms
from routeapp.routing.sense import NO_SENSE, Knowledge
from routeapp.routing.snap import REACH_M, Snapper, Spot, passing_handicaps, spot_on
from routeapp.routing.stops import SpotsOf, stop_names, through
from routeapp.routing.stranded import Parts
from routeapp.units import Units

_JAM_STEP = 0.25  # each step of congestion that the search tells apart costs a metric
_POINTS_TO_MEASURE_FROM = 100_000


class Request(NamedTuple):
    """A trip, and everything that its routes depend on."""

    stops: list[Point]
    depart_unix: float | None  # None opens all that is ever open, to any vehicle
    weights: tuple[float, ...]
    vehicle: Vehicle
    avoid: frozenset[Avoid]
    tastes: Floats | None = None  # other weights that the driver may have, a column each
    knowledge: Knowledge | None = None
    jam: float = 0.0
    stays_s: Sequence[float] = ()  # at each stop
    passing: Container[int] = ()  # the stops that are only passed
    under_way: tuple[Spot, int] | None = None  # the start and its edge, for a car that is moving


class Router:
    """Plans on one map, for one caller at a time."""

    def __init__(self, name: str, roads: Roads, graph: Hierarchy) -> None:
        self.name, self.roads, self.graph = name, roads, graph
        self.timetable, self._metrics = Timetable(roads.rules), Metrics(roads, graph)
        self._snapper, self._finder = Snapper(roads), LegFinder(roads, graph)
        self._parts: Parts | None = None
        self._open_tariff = functools.cache(functools.partial(open_tariff, roads))
        self.line = self._finder.line

    def routes(self, request: Request, count: int) -> list[list[Leg]]:
        """Return the legs of one to `count` routes, the cheapest first."""
        found = self._through(request, functools.partial(self._spots, request), count)
        if isinstance(found, int) and request.under_way:
            raise NoRouteError("No road for cars leads on from here.")
        if isinstance(found, int):
            priced = self.priced(request)
            spots = [self._spots(request, stop, priced) for stop in range(len(request.stops))]
            if moved := self._parts_under(priced).reconnect(self._snapper, request.stops, spots):
                found = self._through(request, lambda number, _: moved[number], count)
            if isinstance(found, int):
                raise self._no_route(request, spots, found)
        return found

    def priced(self, request: Request, after_s: float = 0) -> Priced:
        """Return the map as it is priced some seconds after the departure."""
        if request.depart_unix is None:
            access = self.timetable.at_best
        else:
            access = self.timetable.access(request.vehicle, request.depart_unix + after_s)
        speed, jam = (
            request.vehicle.top_speed_kmh,
            (request.jam + _JAM_STEP / 2) // _JAM_STEP * _JAM_STEP,
        )
        priced = self._metrics.under(
            Terms(request.weights, access, speed, request.avoid, request.knowledge, jam)
        )
        return Priced(*priced[:-1], request.jam) if request.jam else priced

    def match(self, fixes: Floats, weights: tuple[float, ...] = DEFAULT_WEIGHTS) -> list[Piece]:
        """Return the pieces of a track, matched without regard to any driver's habits."""
        if len(fixes) < 2:
            return []
        return self._matcher.match(fixes, NO_SENSE, self._open_tariff(weights))

    @functools.cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.roads)

    def leg_of(self, request: Request, piece: Piece) -> Leg:
        """Return a piece of a matched track as a leg."""
        first, last = (
            spot_on(self.roads, piece.edges[int(at)], at % 1)
            for at in piece.along[[0, -1]].tolist()
        )
        return self._finder.along(self.priced(request), first, last, piece.edges, piece.turns)

    def priced_anew(self, priced: Priced, leg: Leg) -> Leg:
        """Return a leg that was found under other terms, measured under these."""
        turns = np.concatenate([[NONE], self.roads.turns_along(leg.edges)], dtype=np.int32)
        return self._finder.along(priced, leg.start, leg.end, leg.edges, turns)

    def between(self, priced: Priced, start: tuple[Spot, int], end: tuple[Spot, int]) -> list[Leg]:
        """Return the cheapest leg from a spot on one edge to a spot on another, if there is any."""
        return self._finder.find(priced, start[0], end[0], 1, start[1], end[1])

    def warm_up(self, request: Request) -> None:
        """Customise, and compile or load the search, by planning along the map's first roads."""
        stops = [
            tuple(self.roads.line_of(segment)[:2].mean(axis=0).tolist())
            for segment in (0, min(1, len(self.roads.segments.ends) - 1))
        ]
        request = request._replace(stops=stops)
        with contextlib.suppress(OffMapError, NoRouteError):
            self.line(self.routes(request, 3)[0][0])
        self._parts_under(self.priced(request))

    def road_at(self, point: Point, reach_m: float) -> tuple[str, Point] | None:
        """Return the name of the nearest road of any kind within reach, and the place on it."""
        for spot in self._snapper.nearest(
            point, np.zeros(len(self.roads.segments.ends), np.float32), reach_m
        ):
            return self.roads.label_of(spot.segment), (spot.lat, unwrapped(spot.lon, 0))
        return None

    def _parts_under(self, priced: Priced) -> Parts:
        if self._parts is None or self._parts.access != priced.terms.access:
            self._parts = Parts(self.roads, priced)
        return self._parts

    def _spots(self, request: Request, number: int, priced: Priced) -> list[Spot]:
        if number == 0 and request.under_way:
            return [request.under_way[0]]
        handicap_m = priced.handicap_m
        if number in request.passing:
            handicap_m = np.where(handicap_m < np.inf, self._passing_handicaps, handicap_m)
        if spots := self._snapper.nearest(request.stops[number], handicap_m):
            return spots
        raise self._off_map(request.stops, number)

    @functools.cached_property
    def _passing_handicaps(self) -> Floats:
        return passing_handicaps(self.roads)

    def _through(self, request: Request, spots_of: SpotsOf, count: int) -> list[list[Leg]] | int:
        edge = request.under_way[1] if request.under_way else NONE
        if len(request.stops) == 2:
            priced = self.priced(request)
            starts, ends = spots_of(0, priced), spots_of(1, priced)
            if len(starts) == len(ends) == 1:  # there is no way of arriving to choose
                legs = self._finder.find(
                    priced, starts[0], ends[0], count, edge, NONE, request.tastes
                )
                return [[leg] for leg in legs] or 1
        priced_after = functools.partial(self.priced, request)
        stays_s = request.stays_s or [0] * len(request.stops)
        return through(
            self.roads, self._finder, priced_after, spots_of, stays_s, count, request.tastes, edge
        )

    def _off_map(self, stops: list[Point], number: int) -> OffMapError:
        points = self.roads.points[:: len(self.roads.points) // _POINTS_TO_MEASURE_FROM + 1]
        stop, name = stops[number], stop_names(len(stops))[number].capitalize()
        gap_m, gap_if_swapped_m = (
            great_circle_m(points, np.array(p)).min() for p in (stop, stop[::-1])
        )
        if gap_m <= REACH_M:
            return OffMapError(
                f"{name} is not near a road that is open to this vehicle at that time."
            )
        gap = Units.METRIC.distance(gap_m)
        advice = "Move it, or import a map that covers it."
        if gap_if_swapped_m <= REACH_M:
            advice = "Put the latitude first, then the longitude."
        return OffMapError(f"{name} is {gap} from the nearest road of {self.name}. {advice}")

    def _no_route(self, request: Request, spots: list[list[Spot]], number: int) -> NoRouteError:
        start, end = stop_names(len(spots))[number - 1 : number + 1]
        at_best = request._replace(depart_unix=None)
        if not isinstance(self._through(at_best, lambda stop, _: spots[stop], 1), int):
            return NoRouteError(
                f"Every road from {start} to {end} is closed at that time, "
                f"or to a vehicle {request.vehicle.size_in_words()}."
            )
        return NoRouteError(
            f"No road or ferry for cars leads from {start} to {end} on {self.name}."
        )
