"""Commands about recorded drives."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from routeapp.cli.session import Json, advisor_of, progress_on_stderr, say, say_json

app = typer.Typer(help="Learn from drives that you have recorded.")


@app.command("import")
def import_(
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(help="GPX, KML, KMZ, TCX, NMEA, CSV or Timeline files, folders or zips."),
    ],
    car: Annotated[bool, typer.Option("--car", help="Even the slow ones were by car.")] = False,
    json: Json = False,
) -> None:
    """Add drives to your history, and learn your roads and your pace from them."""
    with progress_on_stderr() as progress:
        report = advisor_of(context).import_drives(files, progress, by_car=car)
    say(*report.problems, as_error=True)
    if json:
        say_json(dataclasses.asdict(report))
    else:
        say(str(report))
        if "by bicycle" in report.left_out and not car:
            say("If those were slow drives, import them again with --car.")
