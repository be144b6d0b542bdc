"""Imports the files that are new or have changed since the last start, around users' edits."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path

import yaml
from superset import db
from superset.commands.dashboard.importers.v1.utils import find_chart_uuids, update_id_refs
from superset.commands.exceptions import ImportFailedError
from superset.commands.export.assets import ExportAssetsCommand
from superset.commands.importers.v1.assets import ImportAssetsCommand
from superset.connectors.sqla.models import SqlaTable
from superset.models.dashboard import Dashboard
from superset.models.slice import Slice

from .files import KINDS, Asset, BadFile, Versions, kind_of, name_of, read_archive, read_folder
from .merging import look_of, merge, tidy
from .stored import recall, remember


def bring_in(folder: Path, first_files: Path) -> Iterator[str]:
    """Gives what the user should know. What was deleted in Superset is imported anew."""
    files = read_folder(folder)
    exported = (yaml.safe_load(content()) for _, content in ExportAssetsCommand().run())
    live = {asset["uuid"]: asset for asset in exported if "uuid" in asset}
    # A Superset that has no record was filled from the files of version 0.1.
    known: Versions = recall("files") or (read_archive(first_files) if live else {})

    if any(len(versions) > 1 for uuid, versions in files.items() if uuid not in known):
        yield (
            "An export takes the place of shipped files here. If it is older than your last upgrade, "
            "it hides what that brought: export again from a Superset that has been upgraded."
        )

    for uuid in sorted(files, key=lambda uuid: list(KINDS).index(kind_of(files[uuid][0]))):
        versions, kind = files[uuid], kind_of(files[uuid][0])
        before = known.get(uuid, []) if uuid in live else []
        has_new_charts = find_chart_uuids(live.get(uuid, {}).get("position", {})) & (
            files.keys() - live.keys()
        )
        if versions == before and not has_new_charts:
            continue
        try:
            if kind == "dashboards":
                _import_dashboard(before, live.get(uuid), versions)
            elif kind == "charts":
                chart = _joined(before, live.get(uuid), versions, _unless_edited)
                if chart is not live.get(uuid):
                    _import({"description": None, "query_context": None} | chart)
                elif versions[0] not in before and look_of(chart) != look_of(versions[0]):
                    yield f'The chart "{name_of(chart)}" stays as you edited it, though its file has changed.'
            else:
                _import(_joined(before, live.get(uuid), versions, merge))
        except (ImportFailedError, KeyError, TypeError) as error:
            cause = error.__cause__ or error
            details = getattr(cause, "normalized_messages", cause.__repr__)()
            raise BadFile(
                f'Superset cannot import "{name_of(versions[0])}" of {folder / kind}: {details}'
            ) from error
        remember("files", known := known | {uuid: versions})


def _joined(
    before: list[Asset],
    own: Asset | None,
    versions: list[Asset],
    join: Callable[[Asset, Asset, Asset], Asset],
) -> Asset:
    """An export counts once, as edits. So a later change to the project's own file still arrives."""
    new, *exports = versions
    past = before or [new]
    own = own or new
    for export in exports:
        if export not in before:
            own = join(past[-1], own, export)
    return join(past[0], own, new)


def _unless_edited(before: Asset, own: Asset, new: Asset) -> Asset:
    return new if look_of(own) == look_of(before) != look_of(new) else own


def _import_dashboard(before: list[Asset], own: Asset | None, versions: list[Asset]) -> None:
    chart_ids = {str(uuid): id_ for uuid, id_ in db.session.query(Slice.uuid, Slice.id)}
    datasets = {
        str(uuid): {"datasource_id": id_}
        for uuid, id_ in db.session.query(SqlaTable.uuid, SqlaTable.id)
    }

    def numbered(dashboard: Asset) -> Asset:
        """A file names charts by the numbers of the Superset that wrote it."""
        return dict(update_id_refs(deepcopy(tidy(dashboard, chart_ids)), chart_ids, datasets))

    past, new = [*map(numbered, before)], [*map(numbered, versions)]
    merged = _joined(past, own and numbered(own), new, merge)
    find = db.session.query(Dashboard).filter_by(uuid=merged["uuid"])
    of_files = {uuid for version in past for uuid in find_chart_uuids(version["position"])}
    added = [chart for chart in find.one().slices if str(chart.uuid) not in of_files] if own else []
    _import(tidy(merged, chart_ids))
    # Superset shows a chart that has no place in the layout at the end.
    db.session.expire_all()
    dashboard = find.one()
    dashboard.slices = list({*dashboard.slices, *added})


def _import(asset: Asset) -> None:
    contents = {
        "metadata.yaml": "{version: 1.0.0, type: assets}",
        f"{kind_of(asset)}/{asset['uuid']}.yaml": yaml.safe_dump(asset),
    }
    ImportAssetsCommand(contents, sparse=True).run()
