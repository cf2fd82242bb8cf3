"""Many polylines in two flat arrays, and cutting them down to what a view shows."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from routeapp.arrays import Bools, Floats, Ints, differs_from_previous, run_starts, spread


class Lines(NamedTuple):
    """Lines, or the closed rings of areas."""

    first: Ints  # where each starts in `xy`, then the end
    xy: Floats

    @classmethod
    def of(cls, lines: list[Floats]) -> "Lines":
        """Pack separate arrays."""
        counts = np.array([len(line) for line in lines], np.int64)
        return cls(run_starts(counts), np.concatenate([np.empty((0, 2)), *lines]))

    def each(self) -> Iterator[Floats]:
        """Yield the lines one by one."""
        bounds = self.first.tolist()
        return (self.xy[start:end] for start, end in itertools.pairwise(bounds))

    def take(self, which: Ints | Bools) -> "Lines":
        """Return some of the lines."""
        starts = self.first[:-1][which]
        counts = self.first[1:][which] - starts
        return Lines(run_starts(counts), self.xy[spread(starts, counts)[1]])

    def keep(self, points: Bools) -> "Lines":
        """Return the lines with only some of their points, and always their ends."""
        points[self.first[:-1]] = points[self.first[1:] - 1] = True
        return Lines(run_starts(points)[self.first], self.xy[points])

    def thinned(self, step: float) -> "Lines":
        """Drop each point that falls in the same square of this size as the one before."""
        x, y = np.floor(self.xy / step).T
        return self.keep(differs_from_previous(x) | differs_from_previous(y))

    def near(self, low: Floats, high: Floats) -> "Lines":
        """Drop points that, with both neighbours, lie in one of the eight regions around a box.

        Nothing inside the box changes, whether the lines are stroked or filled.
        """
        x, y = ((self.xy > high).astype(np.int8) - (self.xy < low)).T
        region = 3 * x + y
        changes = differs_from_previous(region)
        return self.keep((region == 0) | changes | np.roll(changes, -1))

    def boxes(self) -> Floats:
        """Return each line's least x and y, and its greatest."""
        starts = self.first[:-1]
        return np.hstack([pick.reduceat(self.xy, starts) for pick in (np.minimum, np.maximum)])

    def signed_areas(self) -> Floats:
        """Return the area of each ring: positive if it runs from the x axis toward the y axis."""
        x, y = (self.xy - self.xy[self.first[:-1]].repeat(np.diff(self.first), axis=0)).T
        return np.add.reduceat(x * np.roll(y, -1) - y * np.roll(x, -1), self.first[:-1]) / 2

    def reversed_where(self, which: Bools) -> "Lines":
        """Return the lines, some of them turned round."""
        line, point = spread(self.first[:-1], np.diff(self.first))
        mirror = self.first[:-1] + self.first[1:] - 1
        return Lines(self.first, self.xy[np.where(which[line], mirror[line] - point, point)])
