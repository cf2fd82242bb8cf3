"""The perceptron's step size, on simulated drivers.  perceptron.py MAP...

Each simulated driver minds two things, judges costs with 3% noise, and slips one time in ten.
Regret is how much dearer the first route is than the best one, by the driver's hidden weights.
"""

import dataclasses
import itertools
import sys
import tempfile

import numpy as np
from common import random_trips

from routeapp import Advisor, RouteAppError
from routeapp.learn.profile import LEARNERS

MINDED = {
    "distance_km": 100,
    "turns": 35,
    "cross_traffic_turns": 50,
    "signals": 35,
    "motorway_km": 70,
    "minor_road_km": 170,
    "toll_km": 250,
    "scenic_km": -18,
}
ANYONE = {name: max(weight, 0) / 15 for name, weight in MINDED.items()}
ANYONE |= {"time_s": 1, "unpaved_km": 180, "track_km": 600}
DRIVERS = 2 * list(itertools.combinations(MINDED, 2))


def cost(route, weights):
    return sum(weight * route.attributes[name] for name, weight in weights.items())


def regrets(advisor, trips, minded, rng):
    """Of the quickest route, then of the first after 10 choices and after 30."""
    hidden = ANYONE | {name: MINDED[name] * rng.uniform(0.6, 1.4) for name in minded}
    shuffled = [trips[number] for number in rng.permutation(len(trips))]
    lessons, exam = shuffled[:30], shuffled[30:60]

    def examine(weights=None):
        return np.array(
            [cost(advisor.plan(trip, 1, weights=weights).routes[0], hidden) for trip in exam]
        )

    best, costs = examine(hidden), [examine({"time_s": 1})]
    for done, trip in enumerate(lessons, 1):
        plan = advisor.plan(trip)
        felt = [
            cost(route, hidden) * noise
            for route, noise in zip(plan.routes, rng.lognormal(0, 0.03, 3), strict=False)
        ]
        slip, finger = rng.random(2)
        advisor.choose(plan, int(finger * len(felt) if slip < 0.1 else np.argmin(felt)))
        if done in (10, 30):
            costs.append(examine())
    return np.mean(costs / best - 1, axis=1)


def routable(advisor, trip):
    try:
        return advisor.plan(trip, 1)
    except RouteAppError:
        return None


for file in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as home:
        with Advisor(home) as advisor:
            advisor.import_map(file)
            trips = [trip for trip in random_trips(file, 500, 1, 3000) if routable(advisor, trip)]
            print(advisor.maps.list()[0].name)
        for learner, eta in itertools.product(("classic", "default"), (0.1, 0.3, 1)):
            LEARNERS["tried"] = dataclasses.replace(LEARNERS[learner], eta=eta)
            rows = []
            for number, minded in enumerate(DRIVERS):
                with Advisor(home, f"{learner} {eta} {number}", "tried") as advisor:
                    rows.append(regrets(advisor, trips, minded, np.random.default_rng(number)))
            quickest, ten, thirty = np.mean(rows, axis=0)
            print(
                f"  {learner} eta={eta:<4} quickest {quickest:.2%}",
                f"after 10 {ten:.2%}, after 30 {thirty:.2%}",
            )
