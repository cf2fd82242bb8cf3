"""A plan, and checking what is asked of one."""

import functools
import operator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from routeapp.errors import InputError
from routeapp.geo import Point, checked_point
from routeapp.learn.events import Offer, ShownRoute
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import Avoid
from routeapp.routing.paths import MOST_PATHS
from routeapp.routing.route import Route, stop_names

MOST_STOPS = 100
_YEARS = range(1971, 2200)


@dataclass(frozen=True, eq=False)
class Plan:
    """The routes for a trip, the recommended one first."""

    stops: tuple[Point, ...]
    depart: datetime
    """In the time zone of the start."""
    avoid: frozenset[Avoid]
    vehicle: Vehicle
    routes: tuple[Route, ...]

    @functools.cached_property
    def vias(self) -> tuple[str, ...]:
        """For each route, the road that best tells it from the others."""
        names: list[str] = []
        for route in self.routes:
            others = [other.main_roads for other in self.routes if other is not route]
            own_m = {
                name: metres - 0.9 * min(metres, max((each[name] for each in others), default=0))
                for name, metres in route.main_roads.items()
                if name not in names
            }
            names.append(max(own_m, key=own_m.__getitem__, default=""))
        return tuple(names)

    def offer(self) -> Offer:
        """Return the plan as it goes into the history."""
        shown = (
            ShownRoute(via, dict(route.attributes), route.coordinates)
            for via, route in zip(self.vias, self.routes, strict=True)
        )
        return Offer(self.stops, self.depart, self.avoid, self.vehicle, tuple(shown))


def checked_stops(stops: Any) -> list[Point]:
    """Return the stops of a trip as points."""
    given = list(stops) if hasattr(stops, "__iter__") else []
    if not 2 <= len(given) <= MOST_STOPS:
        raise InputError(f"A trip needs a start and a destination, and has at most {MOST_STOPS} stops.")
    return list(map(checked_point, given, stop_names(len(given))))


def checked_number(value: Any, allowed: range, what: str) -> int:
    """Return a whole number that is in range."""
    if not hasattr(value, "__index__") or operator.index(value) not in allowed:
        raise InputError(f"{what} must be from {allowed[0]} to {allowed[-1]}, not {value!r}.")
    return operator.index(value)


def checked_count(count: Any) -> int:
    """Return the number of routes asked for."""
    return checked_number(count, range(1, MOST_PATHS + 1), "The number of routes")


def local_departure(depart: Any, zone_name: str) -> datetime:
    """Return a departure in a time zone. None is now; a naive time is local."""
    zone = ZoneInfo(zone_name)
    if depart is None:
        return datetime.now(zone)
    if not isinstance(depart, datetime) or depart.year not in _YEARS:
        raise InputError(f"The departure must be a date and time of this era, not {depart!r}.")
    return depart.astimezone(zone) if depart.tzinfo else depart.replace(tzinfo=zone)
