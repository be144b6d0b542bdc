"""Users' YAML files. Each check raises a ValueError that says what to write instead."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml


def read_yaml(file: Path) -> Any:
    try:
        # Every value stays text: to YAML, an event named `on` or `1.10` would be something else.
        return yaml.load(file.read_bytes(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error
    except RecursionError:
        raise ValueError("its lists or keys are nested hundreds deep, too deep to read.") from None


def keyed(value: Any, what: str, known: list[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must hold lines of the form `name: value`.")
    for key in value:
        if known and key not in known:
            near = get_close_matches(key, known, n=1) or known
            raise ValueError(f"{what} cannot have {key}. Did you mean {' or '.join(near)}?")
    return value


def texts(value: Any, what: str) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not values or not all(isinstance(text, str) and text for text in values):
        raise ValueError(f"{what} must be a name, or a list of names.")
    return values
