"""Durations before anything is learned, against real trips.  durations.py MAP TRIPS.csv

The CSV has the columns trip, time, lat and lon. Each engine plans from the first fix to the last.
"""

import csv
import itertools
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
from common import SCRATCH
from peers import Osrm, Valhalla

from routeapp import Advisor, RouteAppError

map_file = Path(sys.argv[1])
with Path(sys.argv[2]).open(newline="") as file:
    trips = [
        list(rows) for _, rows in itertools.groupby(csv.DictReader(file), lambda row: row["trip"])
    ]


def ours(start, end):
    try:
        return advisor.plan([start, end], 1).routes
    except RouteAppError:
        return []


with Advisor(SCRATCH / "home") as advisor:
    advisor.import_map(map_file)
    peers = {
        "OSRM": Osrm(map_file, SCRATCH / "osrm"),
        "Valhalla": Valhalla(map_file, SCRATCH / "valhalla"),
    }
    for name, plan in {"ours": ours, **{name: peer.route for name, peer in peers.items()}}.items():
        ratios = []
        for first, *_, last in trips:
            driven = datetime.fromisoformat(last["time"]) - datetime.fromisoformat(first["time"])
            for route in plan(*((float(fix["lat"]), float(fix["lon"])) for fix in (first, last))):
                ratios.append(route.duration_s / driven.total_seconds())
        error = np.median(abs(np.subtract(ratios, 1)))
        print(
            f"{name:9} {len(ratios)} trips: median error {error:.1%}, median of planned over driven {np.median(ratios):.2f}"
        )
