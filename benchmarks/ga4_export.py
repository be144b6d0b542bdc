"""A generated day as BigQuery would export it, with the parameters and columns of a real property."""

import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import pyarrow.json
import pyarrow.parquet as pq

from clickgate.common.settings import STREAMS

_TYPED = {str: "string_value", int: "int_value", float: "double_value"}


def write_day(day: Path, as_json: Path, as_parquet: Path) -> None:
    """The generator writes an event on the same line of each file."""
    with ExitStack() as stack, as_json.open("w") as export:
        files = [stack.enter_context((day / f"{s}_events.jsonl").open()) for s in STREAMS]
        for number, lines in enumerate(zip(*files, strict=True)):
            event = {name: value for line in lines for name, value in json.loads(line).items()}
            export.write(json.dumps(_row(event, number), separators=(",", ":")) + "\n")
    pq.write_table(pyarrow.json.read_json(as_json), as_parquet)


def _row(event: dict[str, Any], number: int) -> dict[str, Any]:
    at = datetime.fromisoformat(event["event_timestamp"]).replace(tzinfo=UTC)
    micros = (at - datetime.fromtimestamp(0, UTC)) // timedelta(microseconds=1)
    own = dict(event.get("properties") or {})
    products, revenue, order = (own.pop(name, None) for name in ("products", "revenue", "order_id"))
    parameters = own | {
        "page_location": event["page_url"],
        "page_referrer": event.get("referer_url"),
        "page_title": f"{event['page_url_path']} | The sample shop",
        "ga_session_id": int(event["click_id"][:7], 16),
        "ga_session_number": 1,
        "session_engaged": "1",
        "engaged_session_event": 1,
        "engagement_time_msec": number % 9973,
        "batch_page_id": micros // 1000,
        "batch_ordering_id": 1,
        "transaction_id": order,
        "value": revenue,
    }
    return {
        "event_date": f"{at:%Y%m%d}",
        "event_timestamp": str(micros),
        "event_name": event["event_type"].replace("pageview", "page_view"),
        "event_params": [
            {
                "key": key,
                "value": {_TYPED[type(value)]: value if type(value) is float else str(value)},
            }
            for key, value in parameters.items()
            if value is not None
        ],
        "event_bundle_sequence_id": str(micros % 2**31),
        "user_id": event.get("user_custom_id"),
        "user_pseudo_id": event["user_domain_id"],
        "privacy_info": {"analytics_storage": "Yes", "uses_transient_token": "No"},
        "user_properties": [],
        "user_first_touch_timestamp": "1735689600000000",
        "user_ltv": {"revenue": 0.0, "currency": "USD"},
        "device": {
            "category": "mobile" if event.get("device_is_mobile") else "desktop",
            "mobile_brand_name": "Google",
            "mobile_model_name": "Chrome",
            "operating_system": event.get("os_name") or "Windows",
            "operating_system_version": event.get("os") or "Windows 10",
            "language": event["browser_language"],
            "is_limited_ad_tracking": "No",
            "web_info": {
                "browser": event.get("browser_name") or "Chrome",
                "browser_version": "131.0.6778.86",
                "hostname": "shop.example.com",
            },
        },
        "geo": {
            "city": event.get("geo_region_name"),
            "country": event.get("geo_country"),
            "continent": "(not set)",
            "region": event.get("geo_region_name"),
            "sub_continent": "(not set)",
            "metro": "(not set)",
        },
        "traffic_source": {"name": "(organic)", "medium": "organic", "source": "google"},
        "stream_id": "1966637064",
        "platform": "WEB",
        "ecommerce": {"transaction_id": order or "(not set)", "purchase_revenue": revenue},
        "items": [
            {
                "item_id": one["product_id"],
                "price": one["price"],
                "quantity": str(one.get("quantity", 1)),
            }
            for one in products or []
        ],
        "is_active_user": True,
        "batch_event_index": "1",
    }
