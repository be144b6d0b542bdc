"""Joins what users changed in Superset with what has changed in the files. The user's edit wins."""

from typing import Any

from .files import Asset

_NAMES = ("metric_name", "column_name", "id")


def merge(before: Any, own: Any, new: Any) -> Any:
    """None stands for what is absent. A key that is gone stays so, and Superset clears it. It clears no flag."""
    if new is None and isinstance(own, bool):
        return own
    if own == before or new == before or None in (own, new):
        return new if own == before else own
    if isinstance(own, dict) and isinstance(new, dict):
        before = before if isinstance(before, dict) else {}
        return {key: merge(before.get(key), own.get(key), new.get(key)) for key in new | own}
    if isinstance(own, list) and isinstance(new, list):
        lists = [_by_name(items) for items in (before or [], own, new)]
        kept = merge(*lists)
        return [kept[name] for name in _in_order(*map(list, lists)) if kept.get(name) is not None]
    return own


def _by_name(items: list[Any]) -> dict[str, Any]:
    def name(item: Any) -> str:
        named = (item[key] for key in _NAMES if key in item) if isinstance(item, dict) else ()
        return str(next(iter(named), item))

    return {name(item): item for item in items}


def _in_order(before: list[str], own: list[str], new: list[str]) -> list[str]:
    is_reordered = [name for name in own if name in before] != [n for n in before if n in own]
    return list(dict.fromkeys(own + new if is_reordered else new + own))


def look_of(chart: Asset) -> list[Any]:
    """What makes a chart. Its settings depend on each other, so it is never merged in part."""
    own = ("datasource", "slice_id", "dashboards")
    settings = {k: v for k, v in chart["params"].items() if k not in own and v not in ([], None)}
    names = ("slice_name", "description", "viz_type", "dataset_uuid")
    return [settings, *(chart.get(name) or None for name in names)]


def _present(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _present(item) for key, item in value.items() if item is not None}
    return [*map(_present, value)] if isinstance(value, list) else value


def tidy(dashboard: Asset, chart_ids: dict[str, int]) -> Asset:
    """With each part once, and with no chart that is gone or lies in a row that is."""
    parts, layout = _present(dashboard.get("position") or {}), {}

    def place(name: str) -> bool:
        part = parts.get(name)
        if not part or name in layout:
            return False
        if part["type"] == "CHART" and part["meta"].get("uuid") not in chart_ids:
            return False
        # The browser works `parents` out.
        layout[name] = {key: value for key, value in part.items() if key != "parents"}
        layout[name]["children"] = [child for child in part.get("children", []) if place(child)]
        return True

    for root in ("ROOT_ID", "GRID_ID", "HEADER_ID"):
        place(root)
    placed = {part["meta"]["chartId"] for part in layout.values() if part["type"] == "CHART"}
    metadata = _present(dashboard.get("metadata") or {})
    metadata["expanded_slices"] = {
        str(id_): is_on
        for id_, is_on in metadata.get("expanded_slices", {}).items()
        if int(id_) in placed
    }
    immune = "timed_refresh_immune_slices"
    metadata[immune] = [id_ for id_ in metadata.get(immune, []) if id_ in placed]
    return dashboard | {"position": layout | {"DASHBOARD_VERSION_KEY": "v2"}, "metadata": metadata}
