"""Small hand-made traffic."""

import json
import uuid
from collections import defaultdict
from itertools import count

ORPHAN_CLICK = "dddddddd-dddd-dddd-dddd-dddddddddddd"
INSERT_ORPHAN = (
    "INSERT INTO dds.event (event_id, event_ts, event_type, click_id, browser_name, "
    "dds_update_ts, ods_parse_errors) VALUES ('aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa', now64(6), "
    f"'pageview', '{ORPHAN_CLICK}', 'DemoBrowser', now64(3), [])"
)
_folders = count()


def uid(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(name)))


class Batch:
    """Lines for one load. Events, clicks and users go by any name, which becomes a UUID."""

    def __init__(self):
        self.lines = defaultdict(list)

    def add(self, stream, record):
        self.lines[stream].append(record if isinstance(record, str) else json.dumps(record))
        return self

    def browser(self, event, click, at="2025-01-01 10:00:00", **fields):
        record = {
            "event_id": uid(event),
            "click_id": None if click is None else uid(click),
            "event_timestamp": at,
        }
        return self.add("browser", record | {"event_type": "pageview"} | fields)

    def location(self, event, page="/home", **fields):
        return self.add("location", {"event_id": uid(event), "page_url_path": page} | fields)

    def device(self, click, user=None, **fields):
        return self.add(
            "device", {"click_id": uid(click), "user_domain_id": user and uid(user)} | fields
        )

    def geo(self, click, **fields):
        return self.add("geo", {"click_id": uid(click), "geo_country": "DE"} | fields)

    def event(self, event, click, at="2025-01-01 10:00:00", page="/home", **fields):
        return self.browser(event, click, at, **fields).location(event, page)

    def visit(self, name, at="2025-01-01 10:00:00", page="/home"):
        return self.event(name, name, at, page).device(name, f"user {name}").geo(name)

    def write(self, parent):
        folder = parent / f"batch{next(_folders)}"
        folder.mkdir()
        for stream, lines in self.lines.items():
            (folder / f"{stream}_events.jsonl").write_text("".join(f"{line}\n" for line in lines))
        return folder
