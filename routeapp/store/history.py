"""One driver's log of events, and the snapshots of what was learned from it."""

import hashlib
import io
import json
import uuid
from collections.abc import Iterator
from datetime import datetime

import numpy as np

from routeapp.learn.events import Choice, Offer
from routeapp.learn.perceptron import State
from routeapp.store.database import Database
from routeapp.store.records import pack_offer, unpack_offer

_KEPT_SNAPSHOTS = 3
_PAGE = 500


class History:
    """The only source of truth about a driver. Everything learned can be made again from it."""

    def __init__(self, database: Database, driver: str) -> None:
        self._database, self._driver = database, driver

    def append(self, choice: Choice) -> int:
        """Add an event, and return its number."""
        details, geometry = pack_offer(choice)
        row = {
            "uuid": str(uuid.uuid4()),
            "driver": self._driver,
            "kind": "choice",
            "at": choice.made_at.isoformat(),
            "details": json.dumps({**details, "chosen": choice.chosen}),
            "geometry": geometry,
        }
        with self._database.writing() as db:
            return int(db.table("events").insert(row).last_rowid or 0)

    def events(self, after: int = 0) -> Iterator[tuple[int, Choice]]:
        """Yield the events with their numbers, oldest first."""
        sql = "SELECT * FROM events WHERE driver = ? AND id > ? ORDER BY id LIMIT ?"
        while rows := self._database.query(sql, self._driver, after, _PAGE):
            for row in rows:
                details, after = json.loads(row["details"]), row["id"]
                offer = vars(unpack_offer(details, row["geometry"]))
                made_at = datetime.fromisoformat(row["at"])
                yield after, Choice(**offer, chosen=details["chosen"], made_at=made_at)

    def count(self) -> int:
        """Return the number of events."""
        sql = "SELECT count(*) AS events FROM events WHERE driver = ?"
        return int(self._database.query(sql, self._driver)[0]["events"])

    def snapshot(self, version: str) -> tuple[State | None, int]:
        """Return the latest state saved under a version, and the last event in it."""
        sql = "SELECT * FROM snapshots WHERE driver = ? AND version = ? ORDER BY event DESC LIMIT 1"
        for row in self._database.query(sql, self._driver, _digest(version)):
            with np.load(io.BytesIO(row["state"])) as arrays:
                return dict(arrays), row["event"]
        return None, 0

    def save_snapshot(self, version: str, state: State, event: int) -> None:
        """Save a state, and drop old ones."""
        packed, owner = io.BytesIO(), {"driver": self._driver, "version": _digest(version)}
        np.savez(packed, allow_pickle=False, **state)
        with self._database.writing() as db:
            snapshots = db.table("snapshots")
            snapshots.insert({**owner, "event": event, "state": packed.getvalue()}, replace=True)
            mine = "driver = :driver AND version = :version"
            newest = f"SELECT event FROM snapshots WHERE {mine} ORDER BY event DESC"
            snapshots.delete_where(
                f"{mine} AND event NOT IN ({newest} LIMIT {_KEPT_SNAPSHOTS})", owner
            )

    def last_offer(self) -> Offer | None:
        """Return the offer that awaits a choice."""
        rows = self._database.query("SELECT * FROM last_offers WHERE driver = ?", self._driver)
        return unpack_offer(json.loads(rows[0]["details"]), rows[0]["geometry"]) if rows else None

    def keep_offer(self, offer: Offer | None) -> None:
        """Keep an offer for a later choice, in place of any other."""
        with self._database.writing() as db:
            db.table("last_offers").delete_where("driver = ?", [self._driver])
            if offer:
                details, geometry = pack_offer(offer)
                row = {"driver": self._driver, "details": json.dumps(details), "geometry": geometry}
                db.table("last_offers").insert(row)


def _digest(version: str) -> str:
    return hashlib.sha256(version.encode()).hexdigest()[:16]
