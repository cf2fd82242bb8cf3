"""From arrays to what QPainter draws, without a Python call for each point."""

import struct

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from routeapp.drawing.lines import Lines
from routeapp.ui.map.priority import give_way

_ELEMENT = np.dtype([("draws", ">i4"), ("xy", ">f8", 2)])  # as QDataStream serialises a path
_PIECES_PER_STROKE = 150  # the time to stroke one path grows faster than its length


def path_of(lines: Lines) -> QPainterPath:
    """Return lines as one path. Filled, a ring that runs backward is a hole."""
    elements = np.empty(len(lines.xy), _ELEMENT)
    elements["draws"], elements["xy"] = 1, lines.xy
    elements["draws"][lines.first[:-1]] = 0
    ending = struct.pack(">ii", 0, Qt.FillRule.WindingFill.value)
    path, data = (
        QPainterPath(),
        QByteArray(struct.pack(">i", len(elements)) + elements.tobytes() + ending),
    )
    QDataStream(data) >> path
    return path


def pen_of(
    colour: str | QColor,
    width: float,
    dashes: tuple[float, ...] = (),
    cap: Qt.PenCapStyle = Qt.PenCapStyle.RoundCap,
) -> QPen:
    """Return a pen with round joins. Dashes are in widths."""
    pen = QPen(
        QColor(colour),
        width,
        c=Qt.PenCapStyle.FlatCap if dashes else cap,
        j=Qt.PenJoinStyle.RoundJoin,
    )
    if dashes:
        pen.setDashPattern(dashes)
    return pen


def stroke(painter: QPainter, lines: Lines, pen: QPen) -> None:
    """Draw lines, a batch at a time."""
    cuts = np.unique(
        np.r_[
            lines.first.searchsorted(np.arange(0, len(lines.xy), _PIECES_PER_STROKE)),
            len(lines.first) - 1,
        ]
    )
    for start, end in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
        give_way()
        first = lines.first[start : end + 1]
        painter.strokePath(path_of(Lines(first - first[0], lines.xy[first[0] : first[-1]])), pen)
