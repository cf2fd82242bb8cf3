"""Frames come before tiles.

Qt keeps Python's lock while it paints, and a frame needs that lock again and again. So between
small pieces of work, the thread that paints tiles waits for any frame to reach the screen.
"""

import threading

from PySide6.QtCore import QTimer

_LONGEST_FRAME_S = 0.05

_between_frames = threading.Event()
_between_frames.set()


def begin_frame() -> None:
    """Hold tiles up until the event loop is free again."""
    _between_frames.clear()
    QTimer.singleShot(0, _between_frames.set)


def give_way() -> None:
    """On the tiles' thread, wait for the frame that is being drawn."""
    if threading.current_thread() is not threading.main_thread():
        _between_frames.wait(_LONGEST_FRAME_S)
