"""Tiles: painted on another thread, cached, and put on the screen."""

import logging
import math
import threading
from collections import OrderedDict, deque
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from routeapp.drawing.scene import Scene
from routeapp.drawing.style import Palette
from routeapp.ui.map.painting import TILE_PX, paint_tile
from routeapp.ui.map.viewport import Viewport

_BUDGET_BYTES = 200_000_000
_STAND_IN_ZOOMS = 4  # how much finer or coarser a tile may be, to show while the right one is made


class _Key(NamedTuple):
    zoom: float
    column: int
    row: int


class _Look(NamedTuple):
    scene: Scene
    palette: Palette
    ratio: float


class Tiles(QObject):
    """The tiles of one canvas."""

    changed = Signal()
    _painted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._look: _Look | None = None
        self._cache: OrderedDict[_Key, QImage] = OrderedDict()
        self._wanted: list[_Key] = []
        self._done: deque[tuple[_Look, _Key, QImage]] = deque()
        self._begun: set[_Key] = set()
        self._work, self._closed = threading.Condition(), False
        self._painter = threading.Thread(target=self._paint_wanted, name="tiles", daemon=True)
        self._painted.connect(self._on_painted)
        self._painter.start()
        self.complete = False
        """Whether the last frame had every tile that it needed."""

    def show(self, scene: Scene, palette: Palette, ratio: float) -> None:
        """Say what to paint. Any change starts afresh."""
        look = self._look
        if (
            look is None
            or look.scene is not scene
            or (look.palette, look.ratio) != (palette, ratio)
        ):
            with self._work:
                self._look, self._wanted, self._begun = _Look(scene, palette, ratio), [], set()
            self._cache.clear()

    def draw(self, painter: QPainter, view: Viewport, resting: Viewport) -> None:
        """Draw a frame with what is at hand, and ask for what the view needs where it will rest."""
        assert self._look
        needed, corner = _covering(resting), view.corner_px.tolist()
        missing = [key for key in needed if key not in self._cache]
        self.complete = not missing and view == resting
        if not self.complete:
            painter.fillRect(painter.window(), QColor(self._look.palette.land))
            zooms = {
                key.zoom for key in self._cache if abs(key.zoom - view.zoom) <= _STAND_IN_ZOOMS
            }
            for zoom in sorted(zooms - {resting.zoom}, key=lambda zoom: -abs(zoom - view.zoom))[
                -3:
            ]:
                self._draw_zoom(
                    painter, view, corner, [key for key in self._cache if key.zoom == zoom]
                )
        self._draw_zoom(painter, view, corner, needed)
        around = _covering(resting, TILE_PX / 2)
        with self._work:
            self._wanted = [
                k
                for k in dict.fromkeys(missing + around)
                if k not in self._cache and k not in self._begun
            ]
            self._work.notify()
        while len(self._cache) > max(
            len(around) * 2, _BUDGET_BYTES / (4 * (TILE_PX * self._look.ratio) ** 2)
        ):
            self._cache.popitem(last=False)

    def close(self) -> None:
        """Stop painting."""
        with self._work:
            self._closed = True
            self._work.notify()
        self._painter.join()

    def _draw_zoom(
        self, painter: QPainter, view: Viewport, corner: list[float], keys: list[_Key]
    ) -> None:
        for key in keys:
            side = TILE_PX * 2 ** (view.zoom - key.zoom)
            left, top = key.column * side - corner[0], key.row * side - corner[1]
            image = self._cache.get(key)
            if image is None or not (-side < left < view.width and -side < top < view.height):
                continue
            self._cache.move_to_end(key)
            if key.zoom == view.zoom:
                painter.drawImage(QPointF(left, top), image)
            else:
                painter.drawImage(QRectF(left, top, side + 0.5, side + 0.5), image)

    def _paint_wanted(self) -> None:
        while True:
            with self._work:
                self._work.wait_for(lambda: self._wanted or self._closed)
                if self._closed:
                    return
                key, look = self._wanted.pop(0), self._look
                self._begun.add(key)
            assert look
            try:
                self._done.append(
                    (look, key, paint_tile(look.scene, look.palette, *key, look.ratio))
                )
                self._painted.emit()
            except Exception:  # one bad tile must not stop all the others
                logging.getLogger(__name__).exception("A tile could not be painted")

    def _on_painted(self) -> None:
        look, key, image = self._done.popleft()
        if look is self._look:
            self._cache[key] = image
            with self._work:
                self._begun.discard(key)
            self.changed.emit()


def _covering(view: Viewport, margin_px: float = 0) -> list[_Key]:
    """Return the tiles under a view, from its middle outward."""
    left, top = view.corner_px.tolist()
    columns, rows = (
        range(
            math.floor((start - margin_px) / TILE_PX),
            math.ceil((start + size + margin_px) / TILE_PX),
        )
        for start, size in ((left, view.width), (top, view.height))
    )
    x, y = (left + view.width / 2) / TILE_PX - 0.5, (top + view.height / 2) / TILE_PX - 0.5
    keys = [_Key(view.zoom, column, row) for column in columns for row in rows]
    return sorted(keys, key=lambda key: math.hypot(key.column - x, key.row - y))
