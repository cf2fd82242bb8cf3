"""The events of a driver's history."""

from dataclasses import dataclass, field
from datetime import datetime

from routeapp.arrays import Floats
from routeapp.geo import Point
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import Avoid


@dataclass(frozen=True, eq=False)
class ShownRoute:
    """A route as it was offered. It refers to no map, so it outlives every one."""

    via: str
    attributes: dict[str, float]  # one that is missing is unknown, not zero
    coordinates: Floats = field(repr=False)

    @property
    def distance_m(self) -> float:
        """The length."""
        return self.attributes["distance_km"] * 1000

    @property
    def duration_s(self) -> float:
        """The expected driving time."""
        return self.attributes["time_s"]


@dataclass(frozen=True, eq=False)
class Offer:
    """The routes shown for a trip, the recommended one first."""

    stops: tuple[Point, ...]
    depart: datetime  # in the time zone of the start
    avoid: frozenset[Avoid]
    vehicle: Vehicle
    routes: tuple[ShownRoute, ...]


@dataclass(frozen=True, eq=False)
class Choice(Offer):
    """An offer, and the route that the driver took."""

    chosen: int
    made_at: datetime

    @property
    def route(self) -> ShownRoute:
        """The route taken."""
        return self.routes[self.chosen]
