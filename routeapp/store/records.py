"""Offers and settings as they are stored: JSON, with geometry packed beside it."""

import dataclasses
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from routeapp.learn.events import Offer, ShownRoute
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import Area, Avoid, Stretch

_UNITS_PER_DEGREE = 1e7  # as OpenStreetMap stores them


def pack_offer(offer: Offer) -> tuple[dict[str, Any], bytes]:
    """Return an offer's details and its geometry."""
    details = {
        "stops": offer.stops,
        "depart": offer.depart.isoformat(),
        "zone": str(offer.depart.tzinfo),
        "avoid": pack_avoids(offer.avoid),
        "vehicle": dataclasses.asdict(offer.vehicle),
        "routes": [
            {"via": route.via, "attributes": route.attributes, "points": len(route.coordinates)}
            for route in offer.routes
        ],
    }
    points = np.concatenate([route.coordinates for route in offer.routes])
    steps = np.diff(np.rint(points * _UNITS_PER_DEGREE).astype(np.int64), axis=0, prepend=0)
    return details, zlib.compress(steps.astype("<i8").tobytes(), 1)


def unpack_offer(details: dict[str, Any], geometry: bytes) -> Offer:
    """Undo `pack_offer`."""
    steps = np.frombuffer(zlib.decompress(geometry), "<i8").reshape(-1, 2)
    ends = np.cumsum([route["points"] for route in details["routes"]])
    lines = np.split(steps.cumsum(axis=0) / _UNITS_PER_DEGREE, ends[:-1])
    return Offer(
        stops=tuple((lat, lon) for lat, lon in details["stops"]),
        depart=datetime.fromisoformat(details["depart"]).astimezone(ZoneInfo(details["zone"])),
        avoid=unpack_avoids(details["avoid"]),
        vehicle=Vehicle(**details["vehicle"]),
        routes=tuple(
            ShownRoute(route["via"], route["attributes"], line)
            for route, line in zip(details["routes"], lines, strict=True)
        ),
    )


def pack_avoids(avoid: Iterable[Avoid]) -> list[Any]:
    """Return things to avoid as JSON values."""
    return [a if isinstance(a, str) else dataclasses.asdict(a) for a in sorted(avoid, key=str)]


def unpack_avoids(values: Iterable[Any]) -> frozenset[Avoid]:
    """Undo `pack_avoids`."""
    return frozenset(
        value
        if isinstance(value, str)
        else Area(**value)
        if "corners" in value
        else Stretch(**value)
        for value in values
    )
