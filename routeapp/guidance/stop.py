"""A stop of a trip."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Stop:
    """A point with more to say about it. `plan` takes one wherever it takes a (lat, lon)."""

    lat: float
    lon: float
    name: str = ""
    stay_s: float = 0
    """How long the car waits here. The next leg's timed rules are judged after it."""
    passing: bool = False
    """The route only has to pass here, so no arrival is announced."""

    def __iter__(self) -> Iterator[float]:
        return iter((self.lat, self.lon))
