"""What a load can tell of its own lines that a build would not: figures that may come out wrong."""

from clickgate import project
from clickgate.load.landing import Landing
from clickgate.mapping.definition import Mapping
from clickgate.mapping.times import FORMAT_ADVICE, NEEDS_FORMAT


def warnings_of(landing: Landing, mapping: Mapping | None) -> set[str]:
    found = _unread_times(landing)
    if mapping and mapping.line_format and _lacks_hosts(landing):
        found.add(
            "These lines do not name your site, so its own pages will count as referrers. "
            "List its hosts in seeds/sites.csv."
        )
    return found


def _lacks_hosts(landing: Landing) -> bool:
    sites = project.root() / "dbt_project/seeds/sites.csv"
    if "location" not in landing.scratch or (sites.exists() and sites.read_bytes().split()[1:]):
        return False
    is_path = "startsWith(JSONExtractString(raw, 'page_url'), '/')"
    first = f"select raw from {landing.scratch['location']} limit 1000"
    return bool(landing.client.command(f"select countIf({is_path}) from ({first})"))


def _unread_times(landing: Landing) -> set[str]:
    """From the first lines of each file, which is enough to tell."""
    if "browser" not in landing.scratch:
        return set()
    found = landing.client.query(
        "select origin, origin_position, toValidUTF8(JSONExtractString(raw, 'event_timestamp')) as time "
        f"from {landing.scratch['browser']} where origin_position <= 100 and match(time, {NEEDS_FORMAT}) "
        "order by landed_at, origin_position limit 1"
    ).result_rows
    return {
        f"{origin}: line {line} has the time {time[:40]}, of a form with two readings, and such events are "
        f"rejected. {FORMAT_ADVICE}, and run `clickgate remap`."
        for origin, line, time in found
    }
