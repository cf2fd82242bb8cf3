"""Planning for a time of departure or of arrival, and putting stops in order."""

import itertools
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from routeapp.app.plan import Plan
from routeapp.errors import InputError, NoRouteError
from routeapp.geo import Point
from routeapp.guidance.route import Route
from routeapp.roads.regions import zone_at
from routeapp.routing.router import Request, Router

_YEARS = range(1971, 2200)
_MOST_TRIES = 6
_UNREACHABLE = 1e12


def local_time(given: Any, router: Router, point: Point, name: str) -> datetime:
    """Return a time in a point's zone. None is now, and a time of day is the next such."""
    zone = ZoneInfo(router.roads.facts.zone or zone_at(*point))
    if isinstance(given, datetime) and given.year in _YEARS:
        return given.astimezone(zone) if given.tzinfo else given.replace(tzinfo=zone)
    now = datetime.now(zone)
    if isinstance(given, time):
        today = datetime.combine(now, given, given.tzinfo or zone).astimezone(zone)
        return today + timedelta(days=today < now - timedelta(minutes=1))
    if given is not None:
        raise InputError(f"The {name} must be a date and time of this era, not {given!r}.")
    return now


def plan_from(
    router: Router, request: Request, stops: list[Any], depart: datetime, count: int
) -> Plan:
    """Return the plan for leaving at a time."""
    found, terms = router.routes(request, count)
    routes = tuple([Route.of(router, legs, terms, stops) for legs in found])
    return Plan(tuple(request.stops), depart, request.avoid, request.vehicle, routes)


def plan_until(
    router: Router, request: Request, stops: list[Any], arrive: datetime, count: int
) -> Plan:
    """Return the plan whose first route arrives by a time.

    The rules at an earlier hour may give a slower route, so step back until it fits.
    """
    depart = local_time(arrive, router, request.stops[0], "arrival")
    for _ in range(_MOST_TRIES):
        plan = plan_from(
            router, request._replace(depart_unix=depart.timestamp()), stops, depart, count
        )
        late_s = plan.arrival(plan.routes[0]).timestamp() - arrive.timestamp()
        if late_s <= 0:
            break
        earlier = datetime.fromtimestamp((depart.timestamp() - late_s) // 60 * 60, UTC)
        depart = earlier.astimezone(depart.tzinfo)
    return plan


def order_of(router: Router, request: Request) -> list[int]:
    """Return the cheapest order of the stops, with the first and the last kept."""
    from routeapp.routing.tour import best_order  # networkx is slow to load

    router.routes(request, 1)  # so that a stop off the map is named rightly
    cost = np.zeros((len(request.stops),) * 2)
    for (one, start), (other, end) in itertools.permutations(enumerate(request.stops), 2):
        try:
            (legs,), _ = router.routes(request._replace(stops=[start, end]), 1)
            cost[one, other] = legs[0].price
        except NoRouteError:
            cost[one, other] = _UNREACHABLE
    return best_order(cost)
