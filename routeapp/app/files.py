"""Writing a file for the user."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from routeapp.errors import StorageError


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the file's place only if the block succeeds."""
    file = file.expanduser().absolute()
    draft = file.with_name(f".{os.getpid()}-{file.name}")
    try:
        draft.touch()
        yield draft
        draft.replace(file)
    except OSError as error:
        raise StorageError(f"{file} cannot be written: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
