"""Loads chDB's extension module without running the package's ``__init__``.

That ``__init__`` opens and closes a probe connection, which shuts down parts of the engine for
the life of the process: a Kafka table created afterwards makes the data folder unopenable.
"""

import ctypes
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType


def load() -> ModuleType:
    if not (package := importlib.util.find_spec("chdb")):
        raise ModuleNotFoundError("chdb-core is not installed")
    sys.modules["chdb"] = importlib.util.module_from_spec(package)
    if sys.platform == "linux":
        # As chDB does: its allocator must win over any that the process already has.
        library = next(Path(str(package.origin)).parent.glob("_chdb*.so"))
        ctypes.CDLL(str(library), mode=sys.getdlopenflags() | os.RTLD_DEEPBIND)
    extension = importlib.import_module("chdb._chdb")
    extension.set_signal_handlers_enabled(False)
    return extension
