"""Web Mercator. The world is a unit square: x runs east from longitude -180, and y runs south."""

import math

import numpy as np

from routeapp.arrays import Floats
from routeapp.geo import METRES_PER_DEGREE, unwrapped

_MOST_LAT = 85.05


def to_world(points: Floats, centre_lon: float) -> Floats:
    """Return the x, y of points. Around `centre_lon`, x is continuous across longitude 180."""
    lat = np.radians(np.clip(points[..., 0], -_MOST_LAT, _MOST_LAT))
    x = unwrapped(points[..., 1], centre_lon) / 360 + 0.5
    return np.stack([x, 0.5 - np.arcsinh(np.tan(lat)) / math.tau], axis=-1)


def to_point(x: float, y: float) -> tuple[float, float]:
    """Return the lat, lon of a place in the world."""
    return math.degrees(math.atan(math.sinh((0.5 - y) * math.tau))), (x * 360) % 360 - 180


def world_px(zoom: float) -> float:
    """Return the width of the world at a zoom."""
    return float(256 * 2**zoom)


def metres_per_px(lat: float, zoom: float) -> float:
    """Return the scale at a latitude."""
    return 360 * METRES_PER_DEGREE * math.cos(math.radians(lat)) / world_px(zoom)
