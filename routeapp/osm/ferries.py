"""Ferries, whose tags may be on their ways or on a route relation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from routeapp.osm.opl import Tags
from routeapp.osm.reader import Relation
from routeapp.osm.ways import FERRY_ROUTES, RoadKind, road_kind

_CLOCK = re.compile(r"(\d+):(\d\d?)(?::(\d\d?))?")
_AMOUNT = r"(\d+(?:\.\d+)?) *"
_SPELLED = re.compile(  # ISO 8601, as in PT1H30M, or words, as in 1 h 30 min
    rf"p?(?:{_AMOUNT}d(?:ays?)? *)?t?(?:{_AMOUNT}h(?:ours?|rs?)? *)?"
    rf"(?:{_AMOUNT}(?:m(?:in(?:ute)?s?)? *|$))?(?:{_AMOUNT}s(?:ec(?:ond)?s?)?)?"
)


class Crossing(NamedTuple):
    """The ways of one route relation that carry cars, and the time for all of them."""

    kinds: dict[int, RoadKind]  # by way id
    name: str
    duration_s: float | None


def duration_s(text: str) -> float | None:
    """Read a `duration` tag: minutes, hh:mm, hh:mm:ss, ISO 8601 or words."""
    text = text.strip().lower()
    if clock := _CLOCK.fullmatch(text):
        amounts = ("0", *clock.groups("0"))
    elif spelled := _SPELLED.fullmatch(text):
        amounts = spelled.groups("0")
    else:
        return None
    return sum(float(a) * s for a, s in zip(amounts, (86_400, 3600, 60, 1), strict=True)) or None


def crossings(relations: list[Relation], member_tags: dict[int, Tags]) -> Iterator[Crossing]:
    """Yield the car ferries that are mapped as relations. A way's own tags win."""
    for members, tags in relations:
        if tags.get("route") in FERRY_ROUTES:
            kinds = {}
            for kind, way, role in members:
                own = member_tags.get(way, {})
                afloat = kind == "w" and "highway" not in own and "platform" not in role
                if afloat and (ferry := road_kind({**tags, **own})):
                    kinds[way] = ferry
            if kinds:
                yield Crossing(kinds, tags.get("name", ""), duration_s(tags.get("duration", "")))
