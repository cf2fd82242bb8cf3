"""Seeded trips along a map's ordinary streets."""

import numpy as np

from routeapp.geo import great_circle_m, unwrapped
from routeapp.roads.network import RoadClass


def random_trips(advisor, count, seed, shortest_m=1500):
    roads, rng = advisor.maps.current().roads(), np.random.default_rng(seed)
    classes = roads.segments.road_class
    first = roads.segments.first_point[
        (classes >= RoadClass.PRIMARY) & (classes <= RoadClass.RESIDENTIAL)
    ]
    points = rng.choice(first, (20 * count, 2))
    trips = (roads.points[points] + roads.points[points + 1]) / 2
    trips[..., 1] = unwrapped(trips[..., 1], 0)
    return trips[great_circle_m(trips[:, 0], trips[:, 1]) >= shortest_m][:count].tolist()
