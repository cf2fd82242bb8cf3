"""What to ask of the router for a driver: their settings, taste and sense of the roads."""

import functools
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from routeapp.app.driver import Driver
from routeapp.app.planning import Planner, plan_from, plan_near, plan_ranked
from routeapp.errors import InputError
from routeapp.geo import Point, crow_km
from routeapp.learn.ideal import Ideal
from routeapp.learn.vectors import Occasion, hour_of_week
from routeapp.progress import Progress
from routeapp.roads.attributes import checked_weights
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import STRETCH_REACH_M, Avoid, Stretch, checked_avoids
from routeapp.routing.router import Request, Router


def request_for(
    driver: Driver,
    router: Router,
    points: list[Point],
    depart: datetime,
    avoid: Any = (),
    weights: Any = None,
    vehicle: Any = None,
) -> Request:
    """Return the request for a trip. The last three are as a user gave them, for this trip only."""
    avoided = driver.up_to_date().always_avoid
    if not isinstance(avoid, tuple) or avoid:
        once = checked_avoids(avoid)
        check_stretches(router, once - avoided)
        avoided |= once
    vehicle = driver.vehicle if vehicle is None else checked_vehicle(vehicle)
    if weights is not None:
        return Request(points, depart.timestamp(), checked_weights(weights), vehicle, avoided)
    outlook, known = driver.profile.outlook, driver.profile.knowledge
    taste = outlook.on(Occasion.of(points, depart)) if outlook.by_group else outlook.average
    jam = known.level(hour_of_week(depart), crow_km(points)) if known else 0.0
    return Request(
        points, depart.timestamp(), taste.weights, vehicle, avoided, taste.plausible, known, jam
    )


def planner_for(driver: Driver, progress: Progress) -> Planner:
    """Return the planner that ranks by cost, or by the deep ranker if that has earned its place."""
    ranking = driver.ranking
    is_ranked = ranking.standing.is_ranked
    return functools.partial(plan_ranked, ranking.ranker(progress)) if is_ranked else plan_from


def planner_near(ideal: object, progress: Progress) -> Planner:
    """Return the planner that ranks by nearness to an ideal."""
    if not isinstance(ideal, Ideal):
        raise InputError(f"An ideal is a routeapp.Ideal, not {ideal!r}.")
    return functools.partial(plan_near, ideal, progress)


def check_stretches(router: Router, avoid: Iterable[Avoid]) -> None:
    """Refuse a stretch that is on no road."""
    for each in avoid:
        if isinstance(each, Stretch) and not router.road_at((each.lat, each.lon), STRETCH_REACH_M):
            raise InputError(f"There is no road to avoid at {each.lat:g},{each.lon:g}.")


def checked_vehicle(vehicle: object) -> Vehicle:
    """Return what must be a vehicle."""
    if not isinstance(vehicle, Vehicle):
        raise InputError(f"A vehicle is a routeapp.Vehicle, not {vehicle!r}.")
    return vehicle
