"""The product's front door: the window, the command line and users' programs all come in here."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Self, TypeAlias

import platformdirs

from routeapp.app.atlas import Atlas
from routeapp.app.driver import Driver
from routeapp.app.plan import Plan, checked_count, checked_number, checked_stops, local_departure
from routeapp.errors import InputError
from routeapp.geo import Point, checked_box
from routeapp.learn.events import Choice, Offer
from routeapp.osm.source import Source
from routeapp.progress import Progress, silent
from routeapp.roads.attributes import NAMES, checked_weights
from routeapp.roads.network import Facts
from routeapp.roads.regions import zone_at
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import Avoid, Stretch, checked_avoids
from routeapp.routing.router import Request, Router
from routeapp.store.database import Database
from routeapp.store.maps import MapEntry, MapList

AnyPath: TypeAlias = str | os.PathLike[str]


class Advisor:
    """Plans for one driver and learns from them. Threads may share one; they take turns.

    Args:
        home: The data folder, made if missing. None is `ROUTEAPP_HOME`, else the user's own.
        driver: Whose history to use. Maps are shared by all the drivers of a home.
        learner: "default", or "classic" for the differential perceptron exactly as published.
    """

    def __init__(
        self, home: AnyPath | None = None, driver: str = "default", learner: str = "default"
    ) -> None:
        home = home or os.environ.get("ROUTEAPP_HOME") or platformdirs.user_data_path("routeapp")
        self.home = Path(home).expanduser().absolute()
        self._turn = threading.RLock()
        self._database = Database(self.home)
        self._maps = MapList(self._database)
        self._atlas = Atlas(self._maps)
        self._open: tuple[MapEntry, Router] | None = None
        self._stamp_seen = b""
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
        with self._turn:
            self._open = None
            self._database.close()

    def import_map(
        self,
        files: AnyPath | Iterable[AnyPath],
        *,
        crop: Sequence[float] | None = None,
        name: str | None = None,
        progress: Progress = silent,
    ) -> Facts:
        """Import one OpenStreetMap file, or several as one map, and make that the current map.

        Args:
            files: `.osm.pbf`, `.osm`, `.osm.gz` or `.osm.bz2`. They may overlap.
            crop: South, west, north and east of the only area wanted.
            name: What to call the map; one of that name is replaced. By default, the files' names.
            progress: Called with what is being done and the share finished. Raise in it to cancel.
        """
        paths = [files] if isinstance(files, str | os.PathLike) else list(files)
        if not paths:
            raise InputError("Name a map file to import.")
        area = None if crop is None else checked_box(crop)
        source = Source(tuple(Path(path).expanduser() for path in paths), area)
        with self._turn:
            self._open = None  # its memory is needed
            self._atlas.add(source, name, progress)
            return self._router(progress).roads.facts

    def open_map(self, progress: Progress = silent) -> MapEntry:
        """Do now, with progress, whatever the first plan would have to wait for."""
        with self._turn:
            router = self._router(progress)
            progress("Compiling the route search", 1)
            router.warm_up(self._driver.profile.weights, self._driver.vehicle, self._driver.always_avoid)
            return self._atlas.current(progress)

    def maps(self) -> list[MapEntry]:
        """Return the imported maps, the current one first."""
        with self._turn:
            current = self._maps.current()
            return sorted(self._maps.entries().values(), key=lambda entry: entry != current)

    def use_map(self, name: str) -> None:
        """Make an imported map the current one."""
        with self._turn:
            self._maps.use(self._atlas.named(name).name)

    def remove_map(self, name: str) -> None:
        """Delete an imported map. The history and what was learned stay."""
        with self._turn:
            self._open = None
            self._atlas.remove(name, silent)

    def plan(
        self,
        stops: Iterable[Point],
        count: int = 3,
        depart: datetime | None = None,
        avoid: Avoid | Iterable[Avoid] = (),
        weights: Mapping[str, float] | None = None,
        vehicle: Vehicle | None = None,
    ) -> Plan:
        """Find routes through two or more (lat, lon). The first is the cheapest for this driver.

        Args:
            stops: The start, any stops in between, and the destination.
            count: The most routes wanted, up to 32. Past three, they may be more alike.
            depart: When to leave. A naive time is local to the start, and None is now.
            avoid: "tolls", "motorways", "ferries", "unpaved", a `Stretch` or an `Area`, for this
                plan, besides what is always avoided.
            weights: Seconds per unit of each attribute, in place of all that was learned.
            vehicle: For this plan, in place of the driver's own.
        """
        points, count = checked_stops(stops), checked_count(count)
        avoid = frozenset() if avoid == () else checked_avoids(avoid)
        given = None if weights is None else checked_weights(weights)
        with self._turn:
            router, driver = self._router(silent), self._driver
            self._check_stretches(avoid)
            depart = local_departure(depart, router.roads.facts.zone or zone_at(*points[0]))
            vehicle = _checked_vehicle(vehicle) if vehicle else driver.vehicle
            avoid |= driver.always_avoid
            request = Request(points, depart.timestamp(), given or driver.profile.weights, vehicle, avoid)
            return Plan(tuple(points), depart, avoid, vehicle, tuple(router.routes(request, count)))

    def choose(self, plan: Plan | Offer, index: int) -> Choice:
        """Record that the driver took `plan.routes[index]`, and learn. It is on disk on return."""
        if not isinstance(plan, Plan | Offer):
            raise InputError("Choose from what plan() returned.")
        index = checked_number(index, range(len(plan.routes)), "The index of the chosen route")
        with self._turn:
            return self._driver.choose(plan.offer() if isinstance(plan, Plan) else plan, index)

    def keep_for_later(self, plan: Plan | None) -> None:
        """Keep a plan, so that another process can choose from it as `last_plan()`."""
        with self._turn:
            self._driver.history.keep_offer(plan and plan.offer())

    def last_plan(self) -> Offer | None:
        """Return the plan that was kept for later, unless a choice has been made since."""
        with self._turn:
            return self._driver.history.last_offer()

    def weights(self) -> dict[str, float]:
        """Return what each attribute costs this driver, in seconds per unit."""
        return dict(zip(NAMES, self._current_driver().profile.weights, strict=True))

    def history(self) -> list[Choice]:
        """Return the driver's choices, oldest first."""
        with self._turn:
            return [choice for _, choice in self._driver.history.events()]

    def history_length(self) -> int:
        """Return how many entries the history has, without reading them."""
        with self._turn:
            return self._driver.history.count()

    @property
    def vehicle(self) -> Vehicle:
        """The driver's vehicle. Setting it stores it."""
        return self._current_driver().vehicle

    @vehicle.setter
    def vehicle(self, vehicle: Vehicle) -> None:
        with self._turn:
            self._driver.set_vehicle(_checked_vehicle(vehicle))

    @property
    def always_avoid(self) -> frozenset[Avoid]:
        """What the driver avoids on every trip. Setting it stores it."""
        return self._current_driver().always_avoid

    @always_avoid.setter
    def always_avoid(self, avoid: Avoid | Iterable[Avoid]) -> None:
        with self._turn:
            avoid = checked_avoids(avoid)
            self._check_stretches(avoid - self.always_avoid)
            self._driver.set_always_avoid(avoid)

    def _check_stretches(self, avoid: frozenset[Avoid]) -> None:
        for each in avoid:
            if isinstance(each, Stretch):
                self._router(silent).check_on_road(each)

    def _current_driver(self) -> Driver:
        """Catch up with what has been stored, by this process or another."""
        with self._turn:
            if (stamp := self._database.stamp()) != self._stamp_seen:
                self._driver.refresh()
                if self._open and self._open[0] != self._maps.current():
                    self._open = None
                self._stamp_seen = stamp
            return self._driver

    def _router(self, progress: Progress) -> Router:
        self._current_driver()
        if self._open is None:
            entry = self._atlas.current(progress)
            self._open = entry, self._atlas.router(entry, progress)
        return self._open[1]


def _checked_vehicle(vehicle: object) -> Vehicle:
    if not isinstance(vehicle, Vehicle):
        raise InputError(f"A vehicle is a routeapp.Vehicle, not {vehicle!r}.")
    return vehicle
