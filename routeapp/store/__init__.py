"""What is kept in the data folder: the database, and prepared maps."""

import importlib
import sys

# sqlite-utils loads pandas if it is installed, only to know its timestamp type. Hiding pandas for
# that moment saves a quarter of a second on every start.
if "pandas" not in sys.modules:
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        importlib.import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]
