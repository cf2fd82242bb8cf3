"""Importing maps, and opening the current one."""

import contextlib
import functools
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import filelock

from routeapp import bundled
from routeapp.app import room
from routeapp.errors import MapError, StorageError
from routeapp.osm.source import Source, checked_format
from routeapp.progress import Progress, between
from routeapp.roads.attributes import NAMES
from routeapp.roads.network import Roads
from routeapp.routing.hierarchy import Hierarchy, contract
from routeapp.routing.router import Router
from routeapp.store import parts
from routeapp.store.maps import MapEntry, MapList

Part = TypeVar("Part")

# Raise a number when that part's content changes, and prepared maps are made again from source.
_ROADS = f"roads-1-{zlib.crc32(' '.join(NAMES).encode()):08x}"
_HIERARCHY = f"hierarchy-1-{_ROADS}"

_MAP_SUFFIXES = (".pbf", ".osm", ".xml", ".gz", ".bz2")


class Atlas:
    """A home's maps. A failed or cancelled import leaves them as they were."""

    def __init__(self, maps: MapList) -> None:
        self._maps = maps
        self._lock = filelock.FileLock(maps.folder / "lock")

    def add(self, source: Source, name: str | None, progress: Progress) -> MapEntry:
        """Import files as one map, in place of any with the same name, and make it current."""
        for file in source.files:
            checked_format(file)
        name = name or " + ".join(map(_name_of, source.files))
        with self._changing(progress):
            room.check_files(source, self._maps.folder)
            folder = self._maps.folder / uuid.uuid4().hex[:12]
            kept = [Path("source", str(n), file.name) for n, file in enumerate(source.files)]
            with parts.building(folder) as draft:
                progress("Copying the map", 0)
                for file, copy in zip(source.files, kept, strict=True):
                    (draft / copy).parent.mkdir(parents=True)
                    shutil.copyfile(file, draft / copy)
                copied = source._replace(files=tuple(draft / copy for copy in kept))
                self._routing_parts(draft, copied, progress)
                progress("Saving the map", 1)
            files = tuple(folder / copy for copy in kept)
            entry = MapEntry(name, folder, files, source.crop, datetime.now(UTC))
            replaced = self._maps.entries().get(name)
            self._maps.add(entry)
            if replaced:
                shutil.rmtree(replaced.folder, ignore_errors=True)
        return entry

    def current(self, progress: Progress) -> MapEntry:
        """Return the current map. A home with none gets the bundled one."""
        if entry := self._maps.current():
            return entry
        with self._changing(progress):
            entry = self._maps.current()  # another process may have been first
            return entry or self.add(Source((bundled.MAP_FILE,)), bundled.MAP_NAME, progress)

    def named(self, name: str) -> MapEntry:
        """Return the map with a name."""
        entries = self._maps.entries()
        if name not in entries:
            others = f" There is {', '.join(map(repr, entries))}." if entries else ""
            raise MapError(f"There is no map called {name!r}.{others}")
        return entries[name]

    def remove(self, name: str, progress: Progress) -> None:
        """Delete a map."""
        with self._changing(progress):
            entry = self.named(name)
            self._maps.remove(name)
            shutil.rmtree(entry.folder, ignore_errors=True)

    def router(self, entry: MapEntry, progress: Progress) -> Router:
        """Open a map for planning."""
        source = Source(entry.files, entry.crop)
        return Router(entry.name, *self._routing_parts(entry.folder, source, progress))

    def part(
        self, kind: type[Part], folder: Path, make: Callable[[], Part], progress: Progress
    ) -> Part:
        """Return a part of a map, making it first if it is missing, damaged or out of date."""
        if (part := parts.load(kind, folder)) is None:
            with self._changing(progress):
                if (part := parts.load(kind, folder)) is None:
                    if not folder.parent.is_dir():
                        raise MapError("The map's files have been deleted. Import it again.")
                    for old in folder.parent.glob(folder.name.partition("-")[0] + "-*"):
                        shutil.rmtree(old)
                    parts.save(make(), folder)
                    part = parts.load(kind, folder)
        assert part is not None
        return part

    def _routing_parts(self, folder: Path, source: Source, progress: Progress) -> tuple[Roads, Hierarchy]:
        def read() -> Roads:
            from routeapp.osm.importer import import_roads  # planning alone has no need of it

            check_room = functools.partial(room.check_segments, source, folder)
            return import_roads(source, folder, check_room, between(progress, 0, 0.6))

        roads = self.part(Roads, folder / _ROADS, read, progress)
        rank = functools.partial(contract, roads, between(progress, 0.6, 1))
        return roads, self.part(Hierarchy, folder / _HIERARCHY, rank, progress)

    @contextlib.contextmanager
    def _changing(self, progress: Progress) -> Iterator[None]:
        """Be the only one, in any process, to change the maps."""
        try:
            self._maps.folder.mkdir(exist_ok=True)
            while True:
                with contextlib.suppress(filelock.Timeout):
                    self._lock.acquire(timeout=0.1)
                    break
                progress("Waiting for another import", 0)
            try:
                if self._lock.lock_counter == 1:  # so whatever is unfinished was killed
                    for pattern in ("*", "*/*"):
                        for leftover in self._maps.folder.glob(pattern + parts.UNFINISHED):
                            shutil.rmtree(leftover, ignore_errors=True)
                yield
            finally:
                self._lock.release()
        except OSError as error:
            where = error.filename or self._maps.folder
            raise StorageError(f"The map cannot be prepared: {error.strerror or error} ({where}).") from error


def _name_of(file: Path) -> str:
    while file.suffix.lower() in _MAP_SUFFIXES:
        file = file.with_suffix("")
    return file.name.removesuffix("-latest")
