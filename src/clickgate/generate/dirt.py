"""What real feeds do to lines. None of it loses an event or makes an orphan."""

import json
import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

DIRTY_SHARE = 0.03

Record = dict[str, Any]


def _instant(record: Record) -> datetime:
    return datetime.fromisoformat(record["event_timestamp"]).replace(tzinfo=UTC)


def _epoch_us(record: Record) -> int:
    return (_instant(record) - datetime.fromtimestamp(0, UTC)) // timedelta(microseconds=1)


_INDIA = timezone(timedelta(hours=5, minutes=30))
# The same value, spelled another way.
_SPELLINGS: dict[str, list[Callable[[Record], Record]]] = {
    "browser": [
        lambda r: {"event_timestamp": _instant(r).astimezone(_INDIA).isoformat()},
        lambda r: {"event_timestamp": r["event_timestamp"].replace(" ", "T") + "Z"},
        lambda r: {"event_timestamp": _epoch_us(r)},
        lambda r: {"click_id": r["click_id"].upper(), "event_type": f" {r['event_type']} "},
    ],
    "location": [lambda r: {"event_id": r["event_id"].upper(), "utm_content": ""}],
    "device": [lambda r: {"device_is_mobile": json.dumps(r["device_is_mobile"])}],
    "geo": [
        lambda r: {"geo_latitude": r["geo_latitude"].replace(".", ",")},
        lambda r: {"geo_longitude": float(r["geo_longitude"])},
    ],
}
# Spoiled copies: each is rejected, or loses to the good line of its key.
_FAULTS: dict[str, list[Record]] = {
    "browser": [
        {"event_timestamp": "03/04/2022"},
        {"event_timestamp": "1970-01-01 00:00:00"},
        {"event_id": "undefined"},
        {"click_id": "[object Object]"},
    ],
    "location": [{"event_id": None}],
    "device": [{"device_is_mobile": 7}, {"click_id": ""}],
    "geo": [{"geo_latitude": 999}, {"geo_longitude": "nan"}],
}


def soil(dice: random.Random, stream: str, lines: list[str]) -> str:
    for index in dice.sample(range(len(lines)), round(len(lines) * DIRTY_SHARE)):
        line = lines[index]
        record = json.loads(line)
        respelled = json.dumps(record | dice.choice(_SPELLINGS[stream])(record))
        spoiled = json.dumps(record | dice.choice(_FAULTS[stream]))
        lines[index] = dice.choice(
            [
                f"{respelled}\n",
                f"{respelled}\r\n\n",
                line + line,
                f"{line}{spoiled}\n",
                f"{line[: dice.randrange(1, len(line) - 2)]}\n{line}",
            ]
        )
    return "".join(lines)
