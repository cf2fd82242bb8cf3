"""The fields of OPL, the line format in which libosmium hands us objects."""

import functools
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from routeapp.arrays import Floats, Ints
from routeapp.kernel import kernel

Tags: TypeAlias = Mapping[str, str]

_NODE, _X, _Y, _MINUS, _DOT, _ZERO, _NINE = b"nxy-.09"


class Member(NamedTuple):
    """An object in a relation."""

    kind: str  # n, w or r
    id: int
    role: str


def tags(field: bytes) -> dict[str, str]:
    """Read `Tkey=value,key=value`."""
    pairs = (pair.partition("=") for pair in field[1:].decode(errors="replace").split(","))
    return {key: _unescaped(value) if "%" in value else value for key, _, value in pairs if key}


def members(field: bytes) -> list[Member]:
    """Read `Mw12@from,n34@via`."""
    parts = (part.partition("@") for part in field[1:].decode(errors="replace").split(",") if part)
    return [Member(ref[0], int(ref[1:]), role) for ref, _, role in parts]


def located_nodes(fields: list[bytes]) -> tuple[Ints, Ints, Floats]:
    """Read many `Nn12x9.1y45.4,n13xy`: each one's node count, then all ids and places.

    The place of a node that the file lacks is NaN.
    """
    counts = np.fromiter((field.count(b"n") for field in fields), np.int64, len(fields))
    ids, places = np.empty(counts.sum(), np.int64), np.full((counts.sum(), 2), np.nan)
    _scan_nodes(np.frombuffer(b"".join([*fields, b"N"]), np.uint8), ids, places)
    return counts, ids, places


def _unescaped(text: str) -> str:
    parts = text.split("%")
    parts[1::2] = map(_character, parts[1::2])
    return "".join(parts)


@functools.cache
def _character(code: str) -> str:
    return chr(int(code, 16))


@kernel
def _scan_nodes(text: Ints, ids: Ints, places: Floats) -> None:
    node, letter = -1, 0
    value, sign, digits, divisor, decimal = 0, 1, 0, 1, False
    for byte in text:
        if _ZERO <= byte <= _NINE:
            value, digits = 10 * value + (byte - _ZERO), digits + 1
            divisor *= 10 if decimal else 1
        elif byte == _MINUS:
            sign = -1
        elif byte == _DOT:
            decimal = True
        else:  # any other character ends the number that the last letter began
            if letter == _NODE:
                node += 1
                ids[node] = sign * value
            elif digits and letter in (_X, _Y):
                places[node, 1 if letter == _X else 0] = sign * value / divisor
            letter, value, sign, digits, divisor, decimal = byte, 0, 1, 0, 1, False
