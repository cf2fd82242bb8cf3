"""The vehicle that is driven."""

from dataclasses import dataclass

from routeapp import units
from routeapp.errors import InputError

# For each field: its name in words, its reader, the least and the most it can be, and examples.
_FIELDS = {
    "height_m": ("height", units.metres, 0.5, 6, "2.6 m or 8'6\""),
    "width_m": ("width", units.metres, 0.5, 5, "2.1 m or 6'11\""),
    "weight_t": ("weight", units.tonnes, 0.1, 100, "3.5 t, 3500 kg or 7700 lbs"),
    "top_speed_kmh": ("top speed", units.kmh, 5, 400, "100 km/h or 60 mph"),
}


@dataclass(frozen=True)
class Vehicle:
    """An ordinary car, unless told otherwise. No route breaks a limit that this exceeds.

    Each value is a number in the field's unit, or text with a unit of its own, such as `8'6"`.
    """

    height_m: float = 1.6
    width_m: float = 1.8
    weight_t: float = 1.8
    top_speed_kmh: float = 180.0

    def __post_init__(self) -> None:
        for field, (name, read, least, most, examples) in _FIELDS.items():
            given = getattr(self, field)
            value = read(str(given))
            if value is None or not least <= value <= most:
                raise InputError(f"{given} is no vehicle's {name}. Write it like {examples}.")
            object.__setattr__(self, field, value)

    def size_in_words(self) -> str:
        """Return the height, width and weight."""
        size = f"{self.height_m:.3g} m high, {self.width_m:.3g} m wide"
        return f"{size} and weighing {self.weight_t:.3g} t"

    def in_brief(self, system: units.Units) -> str:
        """Return it all in a few characters."""
        if system == units.Units.METRIC:
            sizes, speed = (
                [f"{m:.3g} m" for m in (self.height_m, self.width_m)],
                f"{self.top_speed_kmh:.0f} km/h",
            )
        else:
            sizes = [
                "{}'{}\"".format(*divmod(round(m / 0.0254), 12))
                for m in (self.height_m, self.width_m)
            ]
            speed = f"{self.top_speed_kmh / units.KMH_PER_MPH:.0f} mph"
        return f"{sizes[0]} high, {sizes[1]} wide, {self.weight_t:.3g} t, {speed}"

    def __str__(self) -> str:
        return f"{self.size_in_words()}, doing up to {self.top_speed_kmh:.0f} km/h"
