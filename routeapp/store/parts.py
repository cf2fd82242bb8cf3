"""The parts of a prepared map on disk: arrays that are mapped into memory, not read.

A part is a named tuple or a dataclass. Each array in it is one .npy file, and all else is JSON.
"""

import contextlib
import dataclasses
import functools
import json
import os
import shutil
import tempfile
import typing
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar

import numpy as np

Part = TypeVar("Part")

UNFINISHED = ".unfinished"


@contextlib.contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `folder`, whole and on disk, unless the block fails."""
    draft = Path(tempfile.mkdtemp(UNFINISHED, dir=folder.parent))
    try:
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            with file.open("r+b") as opened:
                os.fsync(opened.fileno())
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def save(part: Any, folder: Path) -> None:
    """Write a part."""

    def encoded(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            np.save(draft / f"{name}.npy", np.ascontiguousarray(value), allow_pickle=False)
            return {"array": f"{name}.npy"}
        if dataclasses.is_dataclass(value):
            value = tuple(vars(value).values())
        if isinstance(value, tuple):
            return [encoded(item, f"{name}.{number}") for number, item in enumerate(value)]
        return value

    with building(folder) as draft:
        (draft / "part.json").write_text(json.dumps(encoded(part, "array")), encoding="utf-8")


def load(kind: type[Part], folder: Path) -> Part | None:
    """Return a part, or None if it is missing or damaged and must be made again."""

    def decoded(kind: Any, value: Any) -> Any:
        if isinstance(value, dict):
            # Copy-on-write, because numba would compile everything again for read-only arrays.
            return np.asarray(np.load(folder / value["array"], mmap_mode="c"))
        if not isinstance(value, list):
            return value
        if isinstance(kind, UnionType):  # X | None
            kind = typing.get_args(kind)[0]
        if typing.get_origin(kind) is tuple:
            return tuple(decoded(typing.get_args(kind)[0], item) for item in value)
        return kind(*(decoded(*each) for each in zip(_field_kinds(kind), value, strict=True)))

    try:
        return typing.cast(Part, decoded(kind, json.loads((folder / "part.json").read_bytes())))
    except (FileNotFoundError, EOFError, ValueError):
        return None


@functools.cache
def _field_kinds(kind: type) -> list[Any]:
    return list(typing.get_type_hints(kind).values())
