"""The definitions in plain Python, for generated traffic. It shares no code with the warehouse."""

import json
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

from tests.support.oracle_money import Shop
from tests.support.oracle_traffic import enriched, is_bot

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def _uuid(value):
    text = str(value).strip().lower()
    return text if re.fullmatch(r"[0-9a-f-]{36}", text) else None


def _instant(value):
    if isinstance(value, int):
        return EPOCH + timedelta(microseconds=value)
    instant = datetime.fromisoformat(value)
    return instant.astimezone(UTC) if instant.tzinfo else instant.replace(tzinfo=UTC)


def _records(folders, stream, key):
    """By key. A spoiled copy differs from its good line only in what makes it lose."""
    best = {}
    for folder in folders:
        for file in sorted(folder.rglob(f"{stream}_events.jsonl")):
            for line in file.read_text().split("\n"):
                try:
                    record = json.loads(line)
                    if stream == "browser":
                        record["at"] = _instant(record["event_timestamp"])
                except ValueError:
                    continue
                is_spoiled = stream == "browser" and (
                    record["at"].year < 2000 or not _uuid(record["click_id"])
                )
                if _uuid(record[key]) and not is_spoiled:
                    best[_uuid(record[key])] = record
    return best


def sessions_of(folders):
    return _read(folders)[:2]


def _read(folders, books=None, currency=None, erased=()):
    """The number of events, the sessions, and the people and orders."""
    browser, location = (_records(folders, s, "event_id") for s in ("browser", "location"))
    device, geo = (_records(folders, s, "click_id") for s in ("device", "geo"))
    by_user = defaultdict(list)
    for event_id, line in browser.items():
        click = _uuid(line["click_id"])
        if not is_bot(line["browser_user_agent"]):
            fields = line | location[event_id] | device[click] | geo[click]
            by_user[fields["user_domain_id"]].append(enriched(fields))
    calls = [event for events in by_user.values() for event in events]
    of_erased = _records(erased, "browser", "event_id").values()
    kept = [(line["at"], line.get("properties", {})) for line in of_erased]
    shop = Shop(calls, books, currency, kept)
    sessions = []
    for user, events in by_user.items():
        events.sort(key=lambda event: event.at)
        runs = [[events[0]]]
        for before, event in pairwise(events):
            if event.at - before.at > timedelta(minutes=30):
                runs.append([])
            runs[-1].append(event)
        sessions += [_session(user, run, events[0].at.date()) for run in runs]
    return len(browser), sessions, shop


def _session(user, events, first_date):
    first = events[0]
    views = [e for e in events if e.is_view]
    goals = [e for e in events if e.converts]
    landing = (views or events)[0]
    return SimpleNamespace(
        user=user,
        first=first,
        landing=landing,
        events=events,
        date=first.at.date(),
        week=first.at.date() - timedelta(days=first.at.weekday()),
        is_new=first.at.date() == first_date,
        views=[e.page for e in views],
        duration_s=(events[-1].at - first.at).total_seconds(),
        converted=bool(goals),
        revenue=sum(e.revenue for e in goals),
        **landing.touch._asdict(),
    )


def _grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups.items()


def _outcomes(group):
    bounces = sum(len(s.events) == 1 for s in group)
    return len(group), bounces, sum(s.converted for s in group), sum(s.revenue for s in group)


def _funnel_depth(session):
    steps, depth = ["/product.*", "/cart", "/payment", "/confirmation"], 0
    for page in session.views:
        depth += depth < len(steps) and bool(re.fullmatch(steps[depth], page))
    return depth


def _segment(own, newest):
    if newest - own[-1].events[-1].at > timedelta(30):
        return "lapsed"
    return "buyer" if any(s.converted for s in own) else "returning" if own[1:] else "new"


def expected_marts(sessions):
    """Query to rows."""
    users = dict(_grouped(sessions, lambda s: s.user))
    newest = max(s.events[-1].at for s in sessions)
    views = Counter((s.date, page) for s in sessions for page in s.views)
    entries = Counter((s.date, s.landing.page) for s in sessions)
    exits = Counter((s.date, s.events[-1].page) for s in sessions)
    moves = Counter((s.date, *pair) for s in sessions for pair in pairwise(s.views))
    funnel = Counter((s.date, step + 1) for s in sessions for step in range(_funnel_depth(s)))
    cohorts = Counter(
        (own[0].week, (week - own[0].week).days // 7)
        for own in users.values()
        for week in {s.week for s in own}
    )
    outcomes = "sum(sessions), sum(bounces), sum(conversions), sum(revenue)"
    return {
        "select toString(user_id), date, duration_s, events, channel, site, os_name, is_engaged "
        "from dm.sessions": [
            (
                *(s.user, s.date, s.duration_s, len(s.events), s.channel),
                *(s.landing.site, s.landing.os_name),
                s.duration_s >= 10 or s.converted or len(s.views) >= 2,
            )
            for s in sessions
        ],
        "select toString(event_id), toString(session_id), page_url_path from dm.events "
        "where not is_bot": [(e.id, s.first.id, e.page) for s in sessions for e in s.events],
        f"select date, users, new_users, events, pageviews, {outcomes} from dm.daily_kpi group by all": [
            (
                day,
                len({s.user for s in group}),
                len({s.user for s in group if s.is_new}),
                sum(len(s.events) for s in group),
                sum(len(s.views) for s in group),
                *_outcomes(group),
            )
            for day, group in _grouped(sessions, lambda s: s.date)
        ],
        f"select date, geo_country, device_type, browser_name, channel, users, {outcomes} "
        "from dm.daily_traffic group by all": [
            (*key, len({s.user for s in group}), *_outcomes(group))
            for key, group in _grouped(
                sessions,
                lambda s: (
                    s.date,
                    s.landing.geo_country,
                    s.landing.device_type,
                    s.landing.browser_name,
                    s.channel,
                ),
            )
        ],
        f"select date, source, medium, campaign, {outcomes} from dm.utm_effectiveness group by all": [
            (*key, *_outcomes(group))
            for key, group in _grouped(sessions, lambda s: (s.date, s.source, s.medium, s.campaign))
        ],
        "select date, page_url_path, views, entries, exits from dm.top_pages_daily": [
            (*key, views[key], entries[key], exits[key]) for key in views | entries | exits
        ],
        "select * from dm.page_transitions": [(*key, n) for key, n in moves.items()],
        "select date, step, sum(sessions) as n from dm.funnel group by all having n > 0": [
            (*key, n) for key, n in funnel.items()
        ],
        "select * from dm.retention": [(*key, n) for key, n in cohorts.items()],
        "select toString(user_id), sessions, conversions, segment from dm.users": [
            (user, len(own), sum(s.converted for s in own), _segment(own, newest))
            for user, own in users.items()
        ],
    }


def assert_marts_are_right(warehouse, folders, books=None, currency=None, erased=()):
    """The folders `erased` have the events that were erased or kept out."""
    events, sessions, shop = _read(folders, books, currency, erased)
    assert warehouse.count("dm.events") == events
    for query, rows in expected_marts(sessions).items():
        assert rows, query
        assert sorted(warehouse.rows(query)) == sorted(rows), query
    shop.assert_conversions_are_in(warehouse)
    shop.assert_is_in(warehouse)
