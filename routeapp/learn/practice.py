"""The fold of a driver's drives over one map.

Each drive is matched under what is known so far and cut into stretches. Then each of those and some
earlier ones are rehearsed, the recent ones more often. So the work for a drive is bounded, and
importing drives together gives just what importing them one by one does.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from routeapp.arrays import Bools, Floats, Ints
from routeapp.geo import great_circle_m
from routeapp.learn import averaging, habits, pace
from routeapp.learn.events import Drive, Review, Verdict
from routeapp.learn.memory import Memory
from routeapp.learn.state import State
from routeapp.learn.stretches import Stretch, departures, stretches
from routeapp.roads.attributes import DEFAULT_WEIGHTS, DISTANCE, TIME
from routeapp.roads.network import Roads
from routeapp.routing.matching import Matcher, Piece, open_tariff
from routeapp.routing.prices import Streets, Tariff
from routeapp.routing.sense import HABIT, HOURS_OF_WEEK, Knowledge, Sense

LEAST_ON_ROADS = 0.6  # of a drive's length on the map

_LEAST_ON_MAP = 0.5  # of its fixes
_LONGEST_REHEARSAL = 400  # edges; a longer stretch is rehearsed a part at a time
_EXACT = habits.Rates(margin=0.0, shake=0.0, hurry=0.15)
_SAME_WAY = 0.8  # of its edges, with an earlier stretch between the same ends
_REPEATS = 16
_LEAST_NEWS = 0.3  # what a guided drive on well-known roads counts for, beside the first
_REPEATED_HABIT = habits.Rates._make([0.0] * len(habits.Rates._fields))._replace(
    margin=0.15, shake=0.1, hurry=0.6, routine=0.025
)
_REPEATED_PACE = pace.Rates._make([0.0] * len(pace.Rates._fields))._replace(lane=1.0, hour=0.005)


@dataclass(frozen=True)
class Regimen:
    """The settings of practice."""

    habit_rates: habits.Rates = habits.Rates()  # noqa: RUF009 - it is a tuple
    pace_rates: pace.Rates = pace.Rates()  # noqa: RUF009
    rehearsals: int = 12  # for each new stretch
    recency: float = 2.0  # the power of a uniform number that gives the age of what is rehearsed
    in_part: float = 0.5  # the share of rehearsals that leave out some of either end
    errand: float = 1.6  # times as long as the cheapest way, both in time and in distance


REGIMEN = Regimen()


class _Learned(NamedTuple):
    """The numbers that practice changes, in place."""

    sense: Sense
    weights: Floats
    means: dict[str, Floats]  # of `habits()`

    @classmethod
    def of(cls, roads: Roads, state: State | None) -> "_Learned":
        learned = cls(Sense.blank(roads), np.array(DEFAULT_WEIGHTS), {})
        learned.means.update(
            {f"mean {name}": each.copy() for name, each in learned.habits().items()}
        )
        if state:
            learned.weights[:] = learned.means["mean weights"][:] = 0
            for name, array in learned.arrays().items():
                array.ravel()[state[f"{name} at"]] = state[name]
        return learned

    def habits(self) -> dict[str, Floats]:
        sense = self.sense
        return {
            "lanes": sense.offsets[:, HABIT],
            "turns": sense.turn_habit_s,
            "weights": self.weights,
        }

    def arrays(self) -> State:
        sense = self.sense
        own = {"offsets": sense.offsets, "turn_habit_s": sense.turn_habit_s, "visits": sense.visits}
        return {**own, "picks": sense.picks, "weights": self.weights, **self.means}

    def averaged(self, drives: int) -> dict[str, Floats]:
        return {
            name: averaging.moved_toward(self.means[f"mean {name}"], latest, drives)
            for name, latest in self.habits().items()
        }


def knowledge_in(roads: Roads, state: State) -> Knowledge:
    """Return what a saved state knows."""
    learned, drives = _Learned.of(roads, state), int(state["drives"])
    for name, mean in learned.averaged(drives).items():
        learned.habits()[name][:] = mean
    weights = tuple(learned.weights.tolist())
    return Knowledge(
        learned.sense,
        state["jam"].tolist(),
        weights,
        drives,
        int(state["lessons"]),
        state["told_of"],
    )


class Practice:
    """What is being learned of one map. It changes in place, so one caller at a time."""

    def __init__(self, roads: Roads, state: State | None, regimen: Regimen = REGIMEN) -> None:
        self._roads, self._streets, self._regimen = roads, Streets.of(roads), regimen
        self._matcher, self._room = Matcher(roads), habits.Room.of(self._streets)
        self._learned, self._alike = _Learned.of(roads, state), pace.alike_hours()
        self._sense = self._learned.sense
        self._tariff = open_tariff(roads)._replace(weights=self._learned.weights)
        self._jam = state["jam"].copy() if state else np.zeros(HOURS_OF_WEEK)
        self._told_of = state["told_of"].copy() if state else np.zeros(len(DEFAULT_WEIGHTS), int)
        self._drives = int(state["drives"]) if state else 0
        self._lessons = int(state["lessons"]) if state else 0
        self._memory = Memory.from_arrays(state) if state else Memory()

    def state(self) -> State:
        """Return all that has been learned, to be stored. Most of a map is zeros, and left out."""
        state = {"jam": self._jam.copy(), "told_of": self._told_of.copy()}
        for name, array in self._learned.arrays().items():
            at = np.flatnonzero(array).astype(np.uint32)
            state |= {f"{name} at": at, name: array.ravel()[at]}
        return (
            state
            | self._memory.arrays()
            | {"drives": np.array(self._drives), "lessons": np.array(self._lessons)}
        )

    def forget(self, column: int) -> None:
        """Put one weight back to its start."""
        for weights in self._learned.weights, self._learned.means["mean weights"]:
            weights[column] = DEFAULT_WEIGHTS[column]
        self._told_of[column] = 0

    def learn(self, drive: Drive, weigh: Callable[[Floats, int], Floats]) -> Review:
        """Set a drive beside what would have been recommended, then learn from it if it teaches.

        `weigh` gives the weights that a plan would use, from those learned of so many drives.
        """
        fixes, hour = drive.fixes, drive.hour_of_week
        is_inside = self._roads.facts.box.holds(*fixes[:, :2].T)
        pieces = self._matcher.match(fixes, self._sense, self._at(hour)) if is_inside.any() else []
        if share_matched(fixes, is_inside, pieces) < LEAST_ON_ROADS:
            is_on_map = is_inside.mean() > _LEAST_ON_MAP and pieces
            return Review(Verdict.OFF_ROAD if is_on_map else Verdict.OFF_MAP)
        edges = np.concatenate([piece.edges for piece in pieces])
        is_own_way = drive.is_own_way
        is_picked = np.concatenate([_of_edges(piece, is_own_way) for piece in pieces])
        lanes = self._roads.lanes_along(edges)
        self._count(lanes, is_picked, 1)
        tariff = self._at(hour)._replace(weights=weigh(self._tariff.weights, self._lessons))
        advised = self._cheapest(tariff, edges, np.concatenate([piece.turns for piece in pieces]))
        lengths_m = self._streets.length_m[self._streets.segment[edges]]
        inconsistency = float(np.average(~np.isin(edges, advised), weights=lengths_m))
        verdict = Verdict.TIMES_ONLY if is_own_way.any() else Verdict.FOLLOWED
        if drive.teaches:
            verdict = Verdict.LEARNED if self._learn(drive, pieces) else verdict
        else:
            self._count(lanes, is_picked, -1)
        return Review(verdict, inconsistency if len(advised) else None, edges, advised)

    def _count(self, lanes: Ints, is_picked: Bools, change: int) -> None:
        self._sense.visits[np.unique(lanes)] += change
        self._sense.picks[np.unique(lanes[is_picked])] += change

    def _learn(self, drive: Drive, pieces: list[Piece]) -> bool:
        """Return whether the drive said anything of which roads are liked."""
        if self._drives and self._drives % averaging.EVERY == 0:
            for name, mean in self._learned.averaged(self._drives).items():
                self._learned.means[f"mean {name}"] = mean
        random, self._drives = np.random.default_rng(self._drives), self._drives + 1
        fixes, hour, is_own_way, taught = drive.fixes, drive.hour_of_week, drive.is_own_way, False
        for piece in pieces:
            for stretch in stretches(self._roads, piece, fixes, hour, piece is pieces[-1]):
                parts: Iterable[Stretch] = [stretch]
                if drive.followed:  # following our advice is no proof of liking it
                    self._time_once(stretch, random)
                    times = fixes[0, 2] + (stretch.hour - hour) * 3600 + stretch.time_s
                    parts = departures(
                        self._roads, stretch, np.interp(times, fixes[:, 2], is_own_way) > 0.5
                    )
                for part in parts:
                    taught |= self._take_in(part, random)
        longest = Stretch.of(max(pieces, key=lambda piece: len(piece.edges)), fixes, hour)
        if not taught and np.median(np.diff(longest.time_s)) > pace.SPARSE_S:
            self._time_roughly(longest, self._regimen.pace_rates)  # its roads are a guess
        self._lessons += taught
        return taught

    def _take_in(self, stretch: Stretch, random: np.random.Generator) -> bool:
        """Remember and rehearse a stretch, unless it is too roundabout to be a way from A to B."""
        found = self._cheapest(self._at(stretch.hour), stretch.edges, stretch.turns)
        driven, best = self._room.sums[:, [DISTANCE, TIME]]
        if not len(found) or all(driven > self._regimen.errand * best):
            return False
        self._told_of += ~np.isclose(*self._room.sums[:, :-1])
        ends = self._streets.first_point[self._streets.segment[stretch.edges[[0, -1]]]]
        same_trip = self._memory.add(stretch, self._roads.points[ends])
        kept, regimen = self._memory.stretches, self._regimen
        for age in 0, *(random.random(regimen.rehearsals) ** regimen.recency * len(kept)):
            self._time(kept[-1 - int(age)], regimen.pace_rates, random)
            self._rehearse(kept[-1 - int(age)], regimen.habit_rates, random)
        # Going the same way again says much of these roads, and nothing new of any others.
        lanes = set(stretch.edges.tolist())
        alike = [
            each
            for each in same_trip
            if len(lanes & set(each.edges.tolist())) >= _SAME_WAY * len(lanes)
        ]
        by_time = sorted([*alike, stretch], key=lambda each: each.time_s[-1])
        for _ in range(_REPEATS if alike else 0):
            self._time(by_time[len(alike) // 2], _REPEATED_PACE, random)  # not by a lone jam
            self._rehearse(stretch, _REPEATED_HABIT, random)
        return True

    def _cheapest(self, tariff: Tariff, edges: Ints, turns: Ints) -> Ints:
        count = habits.cheapest(
            self._streets, self._sense, tariff, self._room, edges, turns, _EXACT, 0
        )
        return self._room.edges[:count].copy()

    def _at(self, hour: float) -> Tariff:
        quietest = float(self._jam.min())
        jam = 0.0 if np.isnan(hour) else float(self._jam[int(hour) % HOURS_OF_WEEK])
        return self._tariff._replace(quietest=quietest, jam=jam - quietest)

    def _rehearse(self, stretch: Stretch, rates: habits.Rates, random: np.random.Generator) -> None:
        """Any part of a good way is a good way too, which makes many lessons of one."""
        chance, start, end = random.random(3).tolist()
        count = len(stretch.edges)
        first, last = 0, count
        if count > _LONGEST_REHEARSAL:
            middle = int(start * count)
            first, last = max(middle - _LONGEST_REHEARSAL // 2, 0), middle + _LONGEST_REHEARSAL // 2
        elif chance < self._regimen.in_part:
            fixes = len(stretch.along) - 1
            first = int(stretch.along[int(0.4 * start * fixes)])
            last = int(stretch.along[fixes - int(0.4 * end * fixes)]) + 1
        seen = stretch.along[(stretch.along >= first + 1) & (stretch.along < last - 1)].astype(int)
        path = stretch.edges[first:last], stretch.turns[first:last]
        world = self._streets, self._sense, self._at(stretch.hour), self._room
        if found := habits.cheapest(*world, *path, rates, int(random.integers(1 << 40))):
            habits.prefer(*world, *path, stretch.edges[seen], rates, found)

    def _time(self, stretch: Stretch, rates: pace.Rates, random: np.random.Generator) -> None:
        """Learn from the time that a stretch took, and from that of some short part of it."""
        place, size = random.random(2).tolist()
        last = len(stretch.along) - 1
        first = int(place * last)
        part = first, min(first + 1 + int(size * size * last / 2), last)
        self._correct(stretch, [(0, last), part], rates)

    def _time_once(self, stretch: Stretch, random: np.random.Generator) -> None:
        """Learn from times that will not be rehearsed: the less, the better the roads are known."""
        visits = float(np.median(self._sense.visits[self._roads.lanes_along(stretch.edges)]))
        share = max(1 / visits, _LEAST_NEWS)
        rates = pace.Rates._make(share * rate for rate in self._regimen.pace_rates)
        self._time_roughly(stretch, rates)  # first, as no habit makes up for a road seeming slow
        for _ in range(self._regimen.rehearsals // 2):
            self._time(stretch, rates, random)

    def _time_roughly(self, stretch: Stretch, rates: pace.Rates) -> None:
        """Learn only the general pace and the hour's."""
        rates = rates._replace(kind=0.0, area=0.0, street=0.0, part=0.0, lane=0.0, jam=0.0)
        self._correct(stretch, [(0, len(stretch.along) - 1)] * self._regimen.rehearsals, rates)

    def _correct(self, stretch: Stretch, spans: list[tuple[int, int]], rates: pace.Rates) -> None:
        if np.isnan(stretch.hour):
            return
        world, move = (self._streets, self._sense, self._at(stretch.hour)), 0.0
        early = 1 + pace.EARLY / (self._drives + 10)
        rates = rates._replace(everywhere=rates.everywhere * early, hour=rates.hour * early**0.5)
        for first, last in spans:
            took_s = max(float(stretch.time_s[last] - stretch.time_s[first]), 1.0)
            span = float(stretch.along[first]), float(stretch.along[last]), took_s
            move += pace.correct(*world, stretch.edges, stretch.turns, span, rates)
        pace.spread_over_week(self._jam, self._alike[int(stretch.hour) % HOURS_OF_WEEK], move)


def _of_edges(piece: Piece, of_fixes: Bools) -> Bools:
    """Return for each edge of a piece what holds of the fix that is nearest to it."""
    middles = np.arange(len(piece.edges)) + 0.5
    return np.asarray(np.interp(middles, piece.along, of_fixes[piece.fixes]) > 0.5)


def share_matched(fixes: Floats, is_inside: np.ndarray, pieces: list[Piece]) -> float:
    """Return the share of a track's length on the map that lies between matched fixes."""
    steps_m = great_circle_m(fixes[:-1, :2], fixes[1:, :2]) * is_inside[1:] * is_inside[:-1]
    matched_m = sum(steps_m[piece.fixes[0] : piece.fixes[-1]].sum() for piece in pieces)
    return float(matched_m / max(steps_m.sum(), 1))
