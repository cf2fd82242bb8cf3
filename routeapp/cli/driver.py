"""Commands about the driver: what was learned, the history, and their settings."""

import dataclasses
from typing import Annotated

import typer

from routeapp.cli import parsing
from routeapp.cli.session import Json, advisor_of, say, say_json, units_of
from routeapp.errors import InputError
from routeapp.units import say_duration

app = typer.Typer()


@app.command()
def profile(context: typer.Context, json: Json = False) -> None:
    """Show what has been learned: the driving time you would give to be spared each thing."""
    from routeapp.app.wording import TASTES, rate

    advisor = advisor_of(context)
    weights, choices, units = advisor.weights(), advisor.history_length(), units_of(advisor)
    if json:
        say_json({"weights": weights, "choices": choices})
        return
    say(f"Learned from {choices} choice{'s' * (choices != 1)}:" if choices else "The defaults:")
    for taste in TASTES:
        weight = weights[taste.name]
        was = (
            f"(at first {rate(taste, taste.default, units)})"
            if abs(weight - taste.default) >= 0.05
            else ""
        )
        say(f"  {taste.label:24}{rate(taste, weight, units):20}{was}".rstrip())


@app.command()
def history(context: typer.Context, json: Json = False) -> None:
    """List your choices, oldest first."""
    advisor = advisor_of(context)
    choices, units = advisor.history(), units_of(advisor)
    if json:
        say_json(
            [
                {
                    "kind": "choice",
                    "made_at": choice.made_at.isoformat(),
                    "stops": choice.stops,
                    "depart": choice.depart.isoformat(),
                    "chosen": choice.chosen,
                    "routes": [{"via": r.via, "attributes": r.attributes} for r in choice.routes],
                }
                for choice in choices
            ]
        )
    elif not choices:
        say("No choices yet. Plan a trip, then choose a route.")
    for choice in () if json else choices:
        route, (start, *_, end) = (
            choice.route,
            (f"{lat:.4f},{lon:.4f}" for lat, lon in choice.stops),
        )
        say(
            f"{choice.made_at.astimezone():%Y-%m-%d %H:%M}  {start} to {end}  "
            f"route {choice.chosen + 1} of {len(choice.routes)}: {say_duration(route.duration_s)}, "
            f"{units.distance(route.distance_m)}{route.via and f', via {route.via}'}"
        )


@app.command()
def vehicle(
    context: typer.Context,
    height: Annotated[str | None, typer.Option(help="Such as 2.6 or 8ft6in.")] = None,
    width: Annotated[str | None, typer.Option(help="Such as 2.1 or 210cm.")] = None,
    weight: Annotated[str | None, typer.Option(help="Such as 3.5t or 7700lbs.")] = None,
    top_speed: Annotated[str | None, typer.Option(help="Such as 100 or 60mph.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to an ordinary car.")] = False,
) -> None:
    """Show or set your vehicle. No route breaks a limit that it exceeds."""
    from routeapp.roads.vehicle import Vehicle

    advisor = advisor_of(context)
    given = {"height_m": height, "width_m": width, "weight_t": weight, "top_speed_kmh": top_speed}
    changes = {field: value for field, value in given.items() if value is not None}
    if changes or reset:
        before = Vehicle() if reset else advisor.vehicle
        advisor.vehicle = dataclasses.replace(before, **changes)  # type: ignore[arg-type]
    say(f"Your vehicle is {advisor.vehicle}.")


@app.command()
def avoid(
    context: typer.Context,
    what: Annotated[list[str] | None, typer.Argument(help=parsing.AVOID_HELP)] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(help="Stop avoiding a kind of road, a listed number, or all."),
    ] = None,
) -> None:
    """Show or add to what you avoid on every trip."""
    advisor = advisor_of(context)
    listed = sorted(advisor.always_avoid, key=str)
    allowed = set(listed if "all" in (allow or ()) else ())
    by_name = {name: each for n, each in enumerate(listed, 1) for name in (str(n), str(each))}
    for name in set(allow or ()) - {"all"}:
        if name not in by_name:
            raise InputError(f"{name!r} is not among the things that you avoid.")
        allowed.add(by_name[name])
    if what or allow:
        advisor.always_avoid = {*listed, *parsing.avoids(what or [])} - allowed
    lines = [f"{n}  {each}" for n, each in enumerate(sorted(advisor.always_avoid, key=str), 1)]
    say(*lines or ["You avoid nothing."])
