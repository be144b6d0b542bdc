"""Draws a day's visits and writes them as lines, a column at a time for speed."""

import json
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from clickgate.generate import shop
from clickgate.generate.books import Sale

Ints = NDArray[np.int64]

RETURNING_SHARE = 0.45
EVENTS_PER_NEW_USER = 8
_LINKS = [*(link for c in shop.CHANNELS for link in c.links), shop.INTERNAL, shop.FLASH_SALE]
_HEX = np.frombuffer(b"0123456789abcdef", np.uint8)
_DIGIT_PLACES = [place for place in range(36) if place not in (8, 13, 18, 23)]


def draw_lines(
    dice: np.random.Generator, seed: int, day: date, events_by_day: Sequence[int], events: int
) -> tuple[dict[str, pa.Array], list[Sale]]:
    """`events` lines for each stream, and their sales. `events_by_day` is the world so far, ending with `day`."""
    steps, first_step, lengths = _journey_table()
    channel = _pick(dice.random(events), shop.CHANNELS)
    journey = channel * shop.JOURNEYS_PER_CHANNEL
    journey += dice.integers(shop.JOURNEYS_PER_CHANNEL, size=events)
    visits = int(np.searchsorted(np.cumsum(lengths[journey]), events)) + 1
    journey, channel = journey[:visits], channel[:visits]

    user = _users(dice, events_by_day, visits)
    traits = [_hash(user, seed, salt) for salt in range(7)]
    device = _pick(traits[0] / 2**63, shop.DEVICES)
    place = _pick(traits[1] / 2**63, shop.PLACES)
    # Most trackers start a click on each visit. Some users keep one for good.
    click = np.where(traits[2] % 10 == 0, traits[2], dice.integers(2**63, size=visits))
    click_id = _uuids(click)

    visit = np.repeat(np.arange(visits), lengths[journey])[:events]
    first_event = np.cumsum(lengths[journey]) - lengths[journey]
    place_in_visit = np.arange(events) - first_event[visit]
    step = first_step[journey][visit] + place_in_visit
    event_type, path = steps["type"].take(step), steps["path"].take(step)
    event_id = _uuids(dice.integers(2**63, size=events))

    elapsed_s = np.cumsum(1 + dice.lognormal(3.2, 1.1, events))
    event_s = _starts_s(dice, place)[visit] + elapsed_s - elapsed_s[first_event][visit]
    event_ts = np.datetime64(day, "us") + (event_s * 1e6).astype("timedelta64[us]")
    price = np.round(dice.lognormal(4, 0.6, events), 2)
    customer = _customers(seed, user, click, keeps_click=traits[2] % 10 == 0)
    bought = np.flatnonzero(pc.equal(event_type, "purchase").to_numpy(zero_copy_only=False))
    sales = [
        Sale(
            f"S-{event_id[n].as_py()[-12:].upper()}",
            customer[visit[n]].as_py() or "",
            event_ts[n].item().replace(microsecond=0),
            Decimal(f"{price[n]:.2f}"),
            "EUR",
        )
        for n in bought
    ]
    properties = _properties(event_type, path, bought, sales)
    version = traits[3] % len(shop.BROWSER_VERSIONS)
    # Many trackers send the user agent alone.
    is_named = pa.array(traits[5] % 3 > 0)
    browser = _join(
        pc.if_else(
            is_named, _fragments(shop.DEVICES, browser_name="browser_name").take(device), ""
        ),
        _agents().take(device * len(shop.BROWSER_VERSIONS) + version),
        _fragments(shop.PLACES, browser_language="language").take(place),
    )
    site = _pick(traits[6] / 2**63, shop.SITES)
    luck = dice.integers(2**63, size=visits)
    link = _links(channel[visit], luck[visit], place_in_visit, path)
    lines = {
        "browser": _join(
            *('{"event_id": "', event_id, '", "event_timestamp": "'),
            *(pa.array(event_ts).cast(pa.string()), '", "event_type": "', event_type),
            *('", "click_id": "', click_id.take(visit), '"', browser.take(visit), properties),
            "}\n",
        ),
        "location": _location_lines(event_id, site[visit], path, link, _text(luck).take(visit)),
        # Like real feeds, these two repeat the click's line with every event.
        "device": _device_lines(click_id, traits[4], customer, device, place, is_named).take(visit),
        "geo": _geo_lines(click_id, traits[4], place).take(visit),
    }
    in_time_order = np.argsort(event_s, kind="stable")
    return {stream: column.take(in_time_order) for stream, column in lines.items()}, sales


def _users(dice: np.random.Generator, events_by_day: Sequence[int], visits: int) -> Ints:
    """A user is a first day and a number within it. Recent users return more often."""
    days_ago = (dice.pareto(0.9, visits) * 3).astype(np.int64) + 1
    today = len(events_by_day) - 1
    is_returning = (dice.random(visits) < RETURNING_SHARE) & (days_ago <= today)
    first_day = np.where(is_returning, today - days_ago, today)
    newcomers = np.array(events_by_day)[first_day] // EVENTS_PER_NEW_USER + 1
    # Loyal users are few: returns come from the first part of a day's newcomers.
    pool = np.where(is_returning, newcomers // 2 + 1, newcomers * 2)
    return (first_day << 32) + dice.integers(pool)


def _customers(seed: int, user: Ints, click: Ints, keeps_click: NDArray[np.bool_]) -> pa.Array:
    """Who is signed in on each visit, or null. Neighbouring users are devices of one customer."""
    household = user // 4
    is_shared = _hash(household, seed, 7) % 10 == 0
    luck = _hash(click, seed, 8)
    owner = np.where(is_shared & ~keeps_click & (luck % 3 == 0), user // 2 ^ 1, user // 2)
    has_account = _hash(household, seed, 9) % 4 > 0
    names = _join("user", _text(_hash(owner, seed, 10) % 10**12), "@example.com")
    return pc.if_else(has_account & ((luck >> 8) % 5 < 3), names, None)


def _properties(event_type: pa.Array, path: pa.Array, bought: Ints, sales: list[Sale]) -> pa.Array:
    product = pc.replace_substring(path, "/product/", "")
    is_view = pc.and_(pc.starts_with(path, "/product/"), pc.equal(event_type, "pageview"))
    views = pc.if_else(is_view, _join(', "properties": {"product_id": "', product, '"}'), "")
    orders = []
    for place, sale in zip(bought, sales, strict=True):
        # It went into the cart four steps before.
        item = {"product_id": product[place - 4].as_py(), "price": float(sale.amount)}
        order = {"order_id": sale.order_id, "currency": sale.currency, "products": [item]}
        orders.append(_members(properties={"revenue": float(sale.amount)} | order))
    return pc.replace_with_mask(
        views, pc.equal(event_type, "purchase"), pa.array(orders, pa.string())
    )


def _starts_s(dice: np.random.Generator, place: Ints) -> NDArray[np.float64]:
    rhythm = np.array(shop.HOURLY_RHYTHM)
    local_h = dice.choice(24, len(place), p=rhythm / rhythm.sum()) + dice.random(len(place))
    offset_h = np.array([p.utc_offset_h for p in shop.PLACES])[place]
    return np.asarray((local_h - offset_h) % 24 * 3600)


def _links(channel: Ints, luck: Ints, place_in_visit: Ints, path: pa.Array) -> Ints:
    """Each event's place in _LINKS."""
    counts = np.array([len(c.links) for c in shop.CHANNELS])
    landing = (np.cumsum(counts) - counts)[channel] + luck % counts[channel]
    has_paid = pc.equal(path, "/confirmation").to_numpy(zero_copy_only=False)
    return np.select(
        [
            place_in_visit == 0,
            has_paid & ((luck >> 16) % 3 == 0),
            (place_in_visit == 2) & ((luck >> 32) % 20 == 0),
        ],
        [landing, _LINKS.index(shop.PAYMENT_RETURN), _LINKS.index(shop.FLASH_SALE)],
        _LINKS.index(shop.INTERNAL),
    )


def _location_lines(
    event_id: pa.Array, site: Ints, path: pa.Array, link: Ints, ad_click_id: pa.Array
) -> pa.Array:
    origin = pa.array(s.origin for s in shop.SITES).take(site)
    path = _join(path, pa.array(s.ending for s in shop.SITES).take(site))
    query = pa.array(known.query for known in _LINKS).take(link)
    stated = {name: name for name in shop.Link._fields if name != "query"}
    return _join(
        *('{"event_id": "', event_id, '", "page_url": "', origin, path, query),
        pc.if_else(pc.ends_with(query, "="), ad_click_id, ""),
        # A tracker takes a #/route for an anchor.
        *('", "page_url_path": "', pc.if_else(pc.ends_with(origin, "#"), "/", path), '"'),
        *(_fragments(_LINKS, **stated).take(link), "}\n"),
    )


def _device_lines(
    click_id: pa.Array,
    person: Ints,
    customer: pa.Array,
    device: Ints,
    place: Ints,
    is_named: pa.Array,
) -> pa.Array:
    names = _fragments(shop.DEVICES, os="os", os_name="os_name", device_type="device_type")
    is_mobile = pa.array([json.dumps(d.device_type != "Computer") for d in shop.DEVICES])
    return _join(
        *('{"click_id": "', click_id, '"'),
        pc.if_else(is_named, names.take(device), ""),
        _fragments(shop.PLACES, os_timezone="timezone").take(place),
        *(', "device_is_mobile": ', is_mobile.take(device)),
        pc.fill_null(_join(', "user_custom_id": "', customer, '"'), ""),
        *(', "user_domain_id": "', _uuids(person), '"}\n'),
    )


def _geo_lines(click_id: pa.Array, person: Ints, place: Ints) -> pa.Array:
    def near(coordinate: str, shift: int) -> pa.Array:
        centre = np.array([getattr(p, coordinate) for p in shop.PLACES])[place]
        return _text(np.round(centre + ((person >> shift) % 2001 - 1000) / 1e4, 4))

    names = {"geo_country": "country", "geo_timezone": "timezone", "geo_region_name": "region"}
    return _join(
        *('{"click_id": "', click_id, '", "geo_latitude": "', near("latitude", 0)),
        *('", "geo_longitude": "', near("longitude", 12), '"'),
        _fragments(shop.PLACES, **names).take(place),
        # 10.0.0.0/8 is nobody's address.
        *(', "ip_address": "10.', _text((person >> 24) % 256), ".", _text((person >> 32) % 256)),
        *(".", _text((person >> 40) % 256), '"}\n'),
    )


@cache
def _journey_table() -> tuple[dict[str, pa.Array], Ints, Ints]:
    types, paths = zip(*(step for journey in shop.journeys() for step in journey), strict=True)
    lengths = np.array([len(journey) for journey in shop.journeys()])
    return {"type": pa.array(types), "path": pa.array(paths)}, np.cumsum(lengths) - lengths, lengths


@cache
def _agents() -> pa.Array:
    return pa.array(
        _members(browser_user_agent=device.user_agent.format(os=device.os, version=version))
        for device in shop.DEVICES
        for version in shop.BROWSER_VERSIONS
    )


def _fragments(choices: Sequence[Any], **attributes: str) -> pa.Array:
    return pa.array(
        _members(**{key: getattr(choice, name) or None for key, name in attributes.items()})
        for choice in choices
    )


def _members(**values: object) -> str:
    return ", " + json.dumps(values, ensure_ascii=False)[1:-1]


def _pick(uniform: NDArray[Any], choices: Sequence[Any]) -> Ints:
    weights = np.cumsum([choice.weight for choice in choices])
    return np.searchsorted(weights[:-1] / weights[-1], uniform)


def _hash(values: Ints, *salts: int) -> Ints:
    """SplitMix64's finalizer: a user's traits must not depend on the day they are drawn."""
    mixed = values.astype(np.uint64)
    for salt in salts:
        mixed = mixed + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> np.uint64(31)
    return (mixed >> np.uint64(1)).astype(np.int64)


def _uuids(keys: Ints) -> pa.Array:
    octets = np.stack([_hash(keys, 1), _hash(keys, 2)], axis=1).view(np.uint8)
    digits = np.stack([octets >> 4, octets & 15], axis=2).reshape(-1, 32)
    digits[:, 12] = 4
    digits[:, 16] = digits[:, 16] & 3 | 8
    text = np.full((len(keys), 36), ord("-"), np.uint8)
    text[:, _DIGIT_PLACES] = _HEX[digits]
    offsets = np.arange(len(keys) + 1, dtype=np.int32) * 36
    return pa.StringArray.from_buffers(len(keys), pa.py_buffer(offsets), pa.py_buffer(text))


def _text(numbers: NDArray[Any]) -> pa.Array:
    return pa.array(numbers).cast(pa.string())


def _join(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
