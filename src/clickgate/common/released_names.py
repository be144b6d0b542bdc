"""Keeps the module names of released versions working, as in the DAG files of an `init` project."""

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PACKAGES = {
    "common": ("errors", "settings", "terminal"),
    "project": ("dbt_runner", "scaffold"),
    "warehouse": ("schema",),
    "pipeline": ("build", "demo", "lock", "status"),
    "services": ("dashboard", "local_airflow"),
}
MOVED = {
    "clickgate.erasure.keys": "clickgate.tables.erased_keys",
    **{
        f"clickgate.{name}": f"clickgate.{package}.{name}"
        for package, names in _PACKAGES.items()
        for name in names
    },
}


class _Moved(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MOVED[module.__name__])


def install() -> None:
    sys.meta_path.append(_Moved())
