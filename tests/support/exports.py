"""The shop's day, as each tracker would export it."""

import gzip
import json
import zipfile

from tests.support.lines import uid
from tests.support.records import as_csv, as_json_lines, as_parquet
from tests.support.shop_day import AGENT, PRODUCTS


def write_csv(file, rows):
    cells = [
        {k: json.dumps(v) if isinstance(v, list | dict) else v for k, v in row.items()}
        for row in rows
    ]
    file.write_bytes(as_csv(cells))


def write_parquet(file, records):
    file.write_bytes(as_parquet(records))


def segment_call(e):
    return {
        "type": e.name("page", "track", "track"),
        "event": e.name(None, "Product Viewed", "Order Completed"),
        "messageId": e.id,
        "anonymousId": e.device,
        "userId": e.customer,
        "timestamp": e.at.isoformat(),
        "context": {"userAgent": AGENT, "page": {"url": e.url, "referrer": e.referrer}},
        "properties": e.properties,
    }


def segment_bucket(folder, events):
    (folder / "1740996000000.7c1d.gz").write_bytes(
        gzip.compress(as_json_lines(map(segment_call, events)))
    )
    (folder / "manifest.json").write_text('{"files": 1}')


def segment_batch(folder, events):
    calls = list(map(segment_call, events))
    for call in calls:
        del call["context"]["userAgent"]
    shared = {"context": {"userAgent": AGENT, "page": {"url": "https://wrong.example/"}}}
    (folder / "a.jsonl").write_bytes(
        as_json_lines([shared | {"batch": calls[:4]}, {"batch": calls[4:]} | shared])
    )


def segment_warehouse(folder, events):
    def row(e):
        return {
            "id": e.id,
            "anonymous_id": e.device,
            "received_at": f"{e.at:%F %T} UTC",
            "timestamp": f"{e.at:%F %T} UTC",
            "context_user_agent": AGENT,
            "context_page_url": e.url,
            "context_page_referrer": e.referrer,
        }

    tracks = []
    for e in events:
        if name := segment_call(e)["event"]:
            table = name.lower().replace(" ", "_")
            tracks.append(row(e) | {"event": table, "event_text": name})
            write_csv(folder / f"{table}.csv", [tracks[-1] | e.properties])
    write_csv(folder / "tracks.csv", tracks)
    write_csv(
        folder / "pages.csv",
        [row(e) | {"type": "shop"} for e in events if e.name(True, False, False)],
    )
    (folder / "identifies").mkdir()
    sign_ins = [e for e in events if e.what == "signed in"]
    identifies = [
        row(e) | {"id": f"i{e.id}", "user_id": e.customer, "plan": "gold"} for e in sign_ins
    ]
    write_parquet(folder / "identifies" / "part-0.parquet", identifies)
    write_csv(
        folder / "users.csv", [{"id": sign_ins[0].customer, "received_at": "2025-01-01 10:00:00"}]
    )


def ga4_rows(events, number=str):
    for e in events:
        texts = {"page_location": e.url, "page_referrer": e.referrer or None}
        bought = PRODUCTS if e.what == "order" else PRODUCTS[:1] * (e.what == "view")
        if e.what == "order":
            texts |= {"currency": "EUR", "coupon": "WELCOME"}
        values = {key: {"string_value": text} for key, text in texts.items() if text}
        values |= {"ga_session_id": {"int_value": number(7)}, "value": {"double_value": 42.5}}
        row = {
            "event_timestamp": number(int(e.at.timestamp()) * 10**6),
            "event_name": e.name("page_view", "view_item", "purchase"),
            "event_params": [{"key": key, "value": value} for key, value in values.items()],
            "user_id": e.customer,
            "user_pseudo_id": e.device,
            "device": {"category": "desktop", "web_info": {"browser": "Chrome"}},
            "geo": {"country": "Belgium", "region": "(not set)"},
            "ecommerce": {"transaction_id": e.order, "purchase_revenue": 42.5}
            if e.what == "order"
            else {"transaction_id": "(not set)"}
            if bought
            else None,
            "items": [
                {"item_id": p, "quantity": number(n), "price": price} for p, n, price in bought
            ],
        }
        yield from [row | {"event_name": "session_start"}] * (e.what == "page")
        yield row


def ga4_json(folder, events):
    (folder / "events_1.json").write_bytes(as_json_lines(ga4_rows(events)))
    early = list(ga4_rows(events))
    for row in early:
        row["event_params"].reverse()
        row["event_params"].append({"key": "source", "value": {"string_value": "unprocessed"}})
        row["ecommerce"] = None
    (folder / "events_intraday_1.json").write_bytes(as_json_lines(early))


def ga4_parquet(folder, events):
    write_parquet(folder / "events_1.parquet", list(ga4_rows(events, int)))
    (folder / "events_intraday_1.json").write_bytes(as_json_lines(ga4_rows(events[:3])))


def snowplow(folder, events, in_columns=False):
    def described(name, data):
        return {
            "schema": f"iglu:com.snowplowanalytics.snowplow.ecommerce/{name}/jsonschema/1-0-2",
            "data": data,
        }

    rows = []
    for e in events:
        action = e.name(None, {"type": "product_view"}, {"type": "transaction"})
        bought = PRODUCTS if e.what == "order" else PRODUCTS[:1] * (e.what == "view")
        entities = {
            "product": [{"id": p, "quantity": n, "price": price} for p, n, price in bought],
            "transaction": [{"transaction_id": e.order, "revenue": 42.5, "currency": "EUR"}]
            * (e.what == "order"),
        }
        prefix = "com_snowplowanalytics_snowplow_ecommerce"
        own = {f"contexts_{prefix}_{name}_1": listed for name, listed in entities.items()}
        own[f"unstruct_event_{prefix}_snowplow_ecommerce_action_1"] = action
        if not in_columns:
            own = {
                "unstruct_event": action
                and {"data": described("snowplow_ecommerce_action", action)},
                "contexts": {
                    "data": [described(name, one) for name in entities for one in entities[name]]
                },
            }
        is_anonymous = e.device.startswith("stranger")
        rows.append(
            {
                "event_id": e.id,
                "derived_tstamp": f"{e.at:%F %T}",
                "event_name": "snowplow_ecommerce_action" if action else "page_view",
                "domain_userid": None if is_anonymous else e.device,
                "domain_sessionid": uid(e.device),
                "network_userid": "00000000-0000-0000-0000-000000000000",
                "user_ipaddress": "unknown",
                "user_id": e.customer,
                "useragent": AGENT,
                "page_url": e.url,
                "page_referrer": e.referrer,
            }
            | own
        )
    write_csv(folder / "events.csv", rows)


def posthog(folder, events):
    rows = [
        {
            "uuid": e.id,
            "timestamp": e.at,
            "event": e.name("$pageview", "Product Viewed", "Order Completed"),
            "distinct_id": e.customer or e.device,
            "properties": json.dumps(
                e.properties
                | {
                    "$current_url": e.url,
                    "$referrer": e.referrer or "$direct",
                    "$device_id": e.device,
                }
                | {
                    "$is_identified": bool(e.customer),
                    "$device_type": "Desktop",
                    "utm_source": "first",
                }
            ),
        }
        for e in events
    ]
    write_parquet(
        folder / "events.parquet", [*rows, rows[0] | {"uuid": uid(rows[0]), "event": "$web_vitals"}]
    )


def amplitude(folder, events):
    rows = [
        {
            "uuid": e.id,
            "event_id": 1,
            "event_time": f"{e.at:%F %T.%f}",
            "event_type": e.name("[Amplitude] Page Viewed", "Product Viewed", "revenue_amount"),
            "device_id": e.device,
            "user_id": e.customer,
            "platform": "Web",
            "os_name": "Chrome",
            "device_family": "Windows",
            "event_properties": {
                name.replace("revenue", "$revenue"): value for name, value in e.properties.items()
            }
            | {"[Amplitude] Page Location": e.url, "referrer": e.referrer},
        }
        for e in events
    ]
    rows.append(rows[0] | {"uuid": uid(rows[0]), "event_type": "session_start"})
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        archive.writestr("1/1_2025-03-03_10#0.json.gz", gzip.compress(as_json_lines(rows)))


def mixpanel(folder, events):
    rows = [
        {
            "event": e.name("$mp_web_page_view", "Product Viewed", "Order Completed"),
            "properties": e.properties
            | {"time": int(e.at.timestamp()), "$insert_id": "same", "mp_processing_time_ms": sent}
            | {"distinct_id": e.customer or f"$device:{e.device}", "$device_id": e.device}
            | {
                "$user_id": e.customer,
                "$current_url": e.url,
                "$referrer": e.referrer,
                "$os": "Windows",
            },
        }
        for sent in (1, 2)
        for e in events
    ]
    (folder / "export.jsonl").write_bytes(as_json_lines(rows))


# A folder's name starts with that of its mapping.
EXPORTS = {
    "segment-bucket": segment_bucket,
    "segment-batch": segment_batch,
    "segment-warehouse": segment_warehouse,
    "ga4-json": ga4_json,
    "ga4-parquet": ga4_parquet,
    "snowplow-contexts": snowplow,
    "snowplow-columns": lambda folder, events: snowplow(folder, events, in_columns=True),
    "posthog": posthog,
    "amplitude": amplitude,
    "mixpanel": mixpanel,
}
