"""The files of dashboards/clickgate, with any exports of Superset's that were unpacked among them."""

import os
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

Asset = dict[str, Any]
# By UUID: the project's own file, then the exports of the same thing.
Versions = dict[str, list[Asset]]

# The key that only files of that kind have.
KINDS = {
    "databases": "database_name",
    "queries": "label",
    "datasets": "table_name",
    "charts": "slice_name",
    "dashboards": "dashboard_title",
}


class BadFile(Exception):
    pass


def kind_of(asset: Asset) -> str:
    return next((kind for kind, key in KINDS.items() if key in asset), "")


def name_of(asset: Asset) -> str:
    return str(asset[KINDS[kind_of(asset)]])


def read_folder(folder: Path) -> Versions:
    return _read({str(file): file.read_bytes() for file in folder.rglob("*.yaml")})


def read_archive(file: Path) -> Versions:
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"dashboards/.*\.yaml", name)]
        return _read({name: archive.read(name) for name in names})


def _read(contents: Mapping[str, bytes]) -> Versions:
    prefix = os.environ.get("CLICKGATE_DB_PREFIX", "")
    found: Versions = {}
    # An export lies in a folder of its own, or has a number after its name.
    for name in sorted(contents, key=lambda n: (n.count("/"), bool(re.search(r"_\d+\.", n)), n)):
        if Path(name).name.startswith("."):
            continue
        try:
            text = contents[name].decode("utf-8-sig")
            asset = yaml.safe_load(
                re.sub(r"(?<=schema: )(?=(dm|dq|ods)\b)|\b(?=(dm|dq|ods)\.\w)", prefix, text)
            )
        except (UnicodeDecodeError, yaml.YAMLError) as error:
            raise BadFile(f"{name} is not YAML in UTF-8: {error}") from None
        if isinstance(asset, dict) and kind_of(asset):
            if "uuid" not in asset:
                raise BadFile(f"{name} has no uuid.")
            found.setdefault(str(asset["uuid"]), []).append(asset)
    return found
