"""Arguments as people type them."""

import re
from datetime import datetime, time
from typing import TYPE_CHECKING

from routeapp import units
from routeapp.errors import InputError

if TYPE_CHECKING:
    from routeapp.routing.avoid import Avoid

AVOID_HELP = (
    "tolls, motorways, ferries, unpaved, road:LAT,LON, area:LAT,LON,RADIUS "
    "or area:SOUTH,WEST,NORTH,EAST."
)


def numbers(text: str, count: int, form: str) -> list[float]:
    """Read so many numbers with commas between them."""
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        values = []
    if len(values) != count:
        raise InputError(f"{text!r} is not {form}.")
    return values


def avoids(texts: list[str]) -> "list[Avoid]":
    """Read things to avoid. Kinds of road may be listed with commas."""
    from routeapp.geo import checked_box
    from routeapp.routing.avoid import Area, Stretch

    found: list[Avoid] = []
    for text in texts:
        kind, _, place = text.strip().lower().partition(":")
        if kind == "road":
            lat, lon = numbers(place, 2, "LAT,LON")
            found.append(Stretch(lat, lon))
        elif kind == "area" and place.count(",") == 2:
            centre, _, radius = place.rpartition(",")
            lat, lon = numbers(centre, 2, "LAT,LON")
            found.append(Area.around((lat, lon), units.metres(radius) or 0))
        elif kind == "area":
            south, west, north, east = checked_box(numbers(place, 4, "SOUTH,WEST,NORTH,EAST"))
            found.append(Area(((south, west), (south, east), (north, east), (north, west))))
        else:
            found += [part.strip() for part in text.lower().split(",")]
    return found


def moment(text: str | None) -> datetime | time | None:
    """Read a date and time, or a time of day alone."""
    if text is None:
        return None
    text = text.strip()
    if clock := re.fullmatch(r"(1[0-2]|[1-9])(:\d\d)? ?([ap])m", text.lower()):
        text = f"{int(clock[1]) % 12 + 12 * (clock[3] == 'p')}{clock[2] or ':00'}"
    try:
        if "-" in text[:5]:
            return datetime.fromisoformat(text)
        return time.fromisoformat(text.zfill(5) if ":" in text else "")
    except ValueError:
        raise InputError(f"{text!r} is not a time like 08:30 or 2027-03-01T08:30.") from None
