"""One driver: what they have set, and what has been learned of them."""

import dataclasses
from datetime import UTC, datetime

from routeapp.errors import InputError
from routeapp.learn.events import Choice, Offer
from routeapp.learn.profile import LEARNERS, Profile, fold_version
from routeapp.roads.vehicle import Vehicle
from routeapp.routing.avoid import Avoid
from routeapp.store.database import Database
from routeapp.store.history import History
from routeapp.store.records import pack_avoids, unpack_avoids


class Driver:
    """Keeps a driver's profile and settings in step with the database."""

    vehicle: Vehicle
    always_avoid: frozenset[Avoid]

    def __init__(self, database: Database, name: str, learner: str) -> None:
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise InputError("A driver needs a name, in printable characters.")
        if learner not in LEARNERS:
            raise InputError(f"There is no learner {learner!r}. There is {' and '.join(LEARNERS)}.")
        self._database, self.name = database, name
        self._stamp_seen = b""
        self.history = History(database, name)
        self._version = fold_version(LEARNERS[learner])
        self.profile = Profile.of(LEARNERS[learner], *self.history.snapshot(self._version))

    def up_to_date(self) -> "Driver":
        """Take in whatever has been stored since, by this process or another."""
        if (stamp := self._database.stamp()) != self._stamp_seen:
            self._refresh()
            self._stamp_seen = stamp
        return self

    def _refresh(self) -> None:
        self.vehicle = Vehicle(**self._database.setting(self.name, "vehicle") or {})
        self.always_avoid = unpack_avoids(self._database.setting(self.name, "avoid") or ())
        for event, choice in self.history.events(after=self.profile.last_event):
            self.profile = self.profile.after(event, choice)

    def choose(self, offer: Offer, chosen: int) -> Choice:
        """Store a choice and learn from it."""
        fields = {field.name: getattr(offer, field.name) for field in dataclasses.fields(Offer)}
        choice = Choice(**fields, chosen=chosen, made_at=datetime.now(UTC))
        with self._database.writing():
            self._refresh()  # so that events are learned in the order of the log
            profile = self.profile.after(self.history.append(choice), choice)
            self.history.save_snapshot(self._version, profile.state, profile.last_event)
            self.history.keep_offer(None)
        self.profile = profile
        return choice

    def set_vehicle(self, vehicle: Vehicle) -> None:
        """Store the driver's vehicle."""
        self._database.set_setting(self.name, "vehicle", dataclasses.asdict(vehicle))

    def set_always_avoid(self, avoid: frozenset[Avoid]) -> None:
        """Store what the driver avoids on every trip."""
        self._database.set_setting(self.name, "avoid", pack_avoids(avoid))
