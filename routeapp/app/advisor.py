"""The product's front door: the window, the command line and users' programs all come in here."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import Any, Self, TypeVar

import platformdirs

from routeapp.app import finding
from routeapp.app.atlas import Atlas, MapFile
from routeapp.app.driver import Driver
from routeapp.app.files import full_path
from routeapp.app.notebook import Notebook
from routeapp.app.plan import COUNTS, Plan, checked_number, checked_stops
from routeapp.app.planning import local_time, order_of, plan_from, plan_until
from routeapp.errors import InputError
from routeapp.geo import Point, checked_point
from routeapp.guidance.stop import Stop
from routeapp.learn.events import Choice, Offer
from routeapp.places.place import Place
from routeapp.progress import Progress, silent
from routeapp.roads.attributes import NAMES, checked_weights
from routeapp.roads.network import Facts
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import STRETCH_REACH_M, Avoid, Stretch, checked_avoids
from routeapp.routing.router import Request
from routeapp.store.database import Database

AnyStop = TypeVar("AnyStop", bound=Iterable[float])

_ON_A_ROAD_M = 150


class Advisor:
    """Plans for one driver and learns from them. Threads may share one.

    Args:
        home: The data folder, made if missing. None is `ROUTEAPP_HOME`, else the user's own.
        driver: Whose history to use. Maps are shared by all the drivers of a home.
        learner: "default", or "classic" for the differential perceptron exactly as published.

    Attributes:
        maps: Downloads, lists, switches, updates and removes maps.
        notebook: The driver's saved places and trips.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        driver: str = "default",
        learner: str = "default",
    ) -> None:
        home = home or os.environ.get("ROUTEAPP_HOME") or platformdirs.user_data_path("routeapp")
        self.home = full_path(home)
        self._turn = threading.RLock()  # over the router and the driver
        self._database = Database(self.home)
        self.maps, self.notebook = Atlas(self._database), Notebook(self._database, driver)
        try:
            self._driver = Driver(self._database, driver, learner)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database and the map. Nothing is left to save."""
        self.maps.close()
        self._database.close()

    def import_map(
        self,
        files: "MapFile | Iterable[MapFile]",
        *,
        crop: Sequence[float] | None = None,
        name: str | None = None,
        progress: Progress = silent,
    ) -> Facts:
        """Import one file, or several as one map, and make that the current map.

        Args:
            files: `.osm.pbf`, `.osm`, `.osm.gz`, `.osm.bz2` or `.graphml`, or regions from
                `maps.find_region`. They may overlap.
            crop: South, west, north and east of the only area wanted.
            name: What to call the map; one of that name is replaced. By default, the files' names.
            progress: Called with what is being done and the share finished. Raise in it to cancel.
        """
        self.maps.add(files, crop=crop, name=name, progress=progress)
        return self.maps.current().roads().facts

    def get_ready(self, progress: Progress = silent) -> None:
        """Do now, with progress, whatever the first plan would have to wait for."""
        router = self.maps.current(progress).router(progress)
        progress("Compiling the route search", 1)
        with self._turn:
            driver = self._driver.up_to_date()
            router.warm_up(driver.profile.weights, driver.vehicle, driver.always_avoid)

    def plan(
        self,
        stops: Iterable[Iterable[float]],
        count: int = 3,
        depart: datetime | time | None = None,
        avoid: Avoid | Iterable[Avoid] = (),
        weights: Mapping[str, float] | None = None,
        *,
        arrive: datetime | time | None = None,
        vehicle: Vehicle | None = None,
    ) -> Plan:
        """Find routes through two or more stops. The first is the cheapest for this driver.

        Args:
            stops: Each a (lat, lon), a `Place` or a `Stop`.
            count: The most routes wanted, up to 32. Past three, they may be more alike.
            depart: When to leave. A naive time is local to the start, and None is now.
            avoid: "tolls", "motorways", "ferries", "unpaved", a `Stretch` or an `Area`, for this
                plan, besides what is always avoided.
            weights: Seconds per unit of each attribute, in place of all that was learned.
            arrive: When to be there, in place of `depart`. A naive time is the destination's.
            vehicle: For this plan, in place of the driver's own.
        """
        points, given = checked_stops(stops)
        count = checked_number(count, COUNTS, "The number of routes")
        if depart is not None and arrive is not None:
            raise InputError("Give a time to depart or a time to arrive, not both.")
        router = self.maps.current().router()
        leaving = local_time(depart, router, points[0], "departure")
        with self._turn:
            request = self._request(points, leaving, avoid, weights, vehicle)
            if len(given) > 2:
                full = list(map(Stop.of, given))
                passing = {number for number, stop in enumerate(full) if stop.passing}
                request = request._replace(stays_s=[stop.stay_s for stop in full], passing=passing)
            if arrive is None:
                return plan_from(router, request, given, leaving, count)
            return plan_until(
                router, request, given, local_time(arrive, router, points[-1], "arrival"), count
            )

    def best_order(
        self, stops: Iterable[AnyStop], avoid: Avoid | Iterable[Avoid] = ()
    ) -> list[AnyStop]:
        """Return the stops in the order that is cheapest now, with the first and the last kept."""
        given, router = list(stops), self.maps.current().router()
        points, _ = checked_stops(given)
        with self._turn:
            request = self._request(points, datetime.now().astimezone(), avoid, None, None)
            return [given[number] for number in order_of(router, request)]

    def choose(self, plan: Plan | Offer, index: int) -> Choice:
        """Record that the driver took `plan.routes[index]`, and learn. It is on disk on return."""
        if not isinstance(plan, Plan | Offer):
            raise InputError("Choose from what plan() returned.")
        index = checked_number(index, range(len(plan.routes)), "The index of the chosen route")
        with self._turn:
            return self._driver.choose(plan.offer() if isinstance(plan, Plan) else plan, index)

    def keep_for_later(self, plan: Plan) -> None:
        """Keep a plan, so that another process can choose from it as `last_plan()`."""
        self._driver.history.keep_offer(plan.offer())

    def last_plan(self) -> Offer | None:
        """Return the plan that was kept for later, unless a choice has been made since."""
        return self._driver.history.last_offer()

    def weights(self) -> dict[str, float]:
        """Return what each attribute costs this driver, in seconds per unit."""
        with self._turn:
            return dict(zip(NAMES, self._driver.up_to_date().profile.weights, strict=True))

    def history(self) -> list[Choice]:
        """Return the driver's choices, oldest first."""
        return [choice for _, choice in self._driver.history.events()]

    def history_length(self) -> int:
        """Return how many entries the history has, without reading them."""
        return self._driver.history.count()

    def search(self, text: str, near: Point | None = None, limit: int = 10) -> list[Place]:
        """Find addresses, streets, crossroads, places, kinds of place or coordinates, offline.

        The best comes first and, among equals, the nearest to `near` or to the middle of the map.
        """
        return finding.search(self.maps.current(), self.notebook, text, near, limit)

    def name_of(self, point: Point) -> Place:
        """Return a point with the name of the address, the place or the road that is there."""
        point, prepared = checked_point(point, "the point"), self.maps.current()
        if place := finding.place_at(prepared, point):
            return place
        road = self.road_at(point, _ON_A_ROAD_M)
        return Place(road.name, *point, kind="street") if road and road.name else Place.at(point)

    def road_at(self, point: Point, reach_m: float) -> Stretch | None:
        """Return the nearest stretch of road within reach, if there is one."""
        router = self.maps.current().router()
        with self._turn:
            found = router.road_at(checked_point(point, "the point"), reach_m)
        return found and Stretch(*found[1], name=found[0])

    @property
    def vehicle(self) -> Vehicle:
        """The driver's vehicle. Setting it stores it."""
        with self._turn:
            return self._driver.up_to_date().vehicle

    @vehicle.setter
    def vehicle(self, vehicle: Vehicle) -> None:
        self._driver.set_vehicle(_checked_vehicle(vehicle))

    @property
    def always_avoid(self) -> frozenset[Avoid]:
        """What the driver avoids on every trip. Setting it stores it."""
        with self._turn:
            return self._driver.up_to_date().always_avoid

    @always_avoid.setter
    def always_avoid(self, avoid: Avoid | Iterable[Avoid]) -> None:
        avoid = checked_avoids(avoid)
        self._check_stretches(avoid - self.always_avoid)
        self._driver.set_always_avoid(avoid)

    def _check_stretches(self, avoid: frozenset[Avoid]) -> None:
        for each in avoid:
            if isinstance(each, Stretch) and not self.road_at(
                (each.lat, each.lon), STRETCH_REACH_M
            ):
                raise InputError(f"There is no road to avoid at {each.lat:g},{each.lon:g}.")

    def _request(
        self, points: list[Point], depart: datetime, avoid: Any, weights: Any, vehicle: Any
    ) -> Request:
        driver = self._driver.up_to_date()
        avoided = driver.always_avoid
        if not isinstance(avoid, tuple) or avoid:
            once = checked_avoids(avoid)
            self._check_stretches(once - avoided)
            avoided |= once
        return Request(
            points,
            depart.timestamp(),
            driver.profile.weights if weights is None else checked_weights(weights),
            driver.vehicle if vehicle is None else _checked_vehicle(vehicle),
            avoided,
        )


def _checked_vehicle(vehicle: object) -> Vehicle:
    if not isinstance(vehicle, Vehicle):
        raise InputError(f"A vehicle is a routeapp.Vehicle, not {vehicle!r}.")
    return vehicle
