"""Traffic as real sites get it. One build serves the module, and the last test takes it further."""

import csv
import json
import shutil
from importlib import resources

import pytest
from crawleruseragents import CRAWLER_USER_AGENTS_DATA

from tests.support.lines import Batch, uid
from tests.support.visits import JOURNEYS, NO_SESSION, VISITS, WINDOWS
from tests.support.warehouse import ROOT

SEED_ROWS = {
    "sites": ["www.laden.example,Der Laden"],
    "bot_patterns": ["*uptime probe"],
    "exclusions": [
        "host,staging.*",
        "ip,192.0.2.0/25",
        "ip,2001:db8::/32",
        "user,*@shop.example",
        "user,tester",
    ],
    "goals": [
        "thanks,page,/danke-sch%C3%B6n/",
        "done,page,/done/*",
        "paid in the app,page,Paid",
        "route,page,/app/#/merci",
        "query,page,/buy?step=done",
        "signed up,event_type,signup",
        "typo,event_type,purchse",
    ],
    "funnels": [
        "own,1,a,page,/p*",
        "own,2,b,page,/p*",
        "own,3,c,event_type,Bought",
        "tie,1,a,page,/s/*",
        "tie,2,b,page,/s/cart",
        "other,1,a,page,/s/shoes",
        "other,2,b,page,/s/sh*",
    ],
}
UNREADABLE_CLOCK = {"device_sent_at": "soon", "server_received_at": "2025-03-03 09:00:00"}
CRAWLERS = [agent for crawler in CRAWLER_USER_AGENTS_DATA for agent in crawler["instances"]]
_REAL = (resources.files("fake_useragent") / "data/browsers.jsonl").read_text().splitlines()
BROWSERS = {row["useragent"]: row["type"] for row in map(json.loads, _REAL)}
GA4_SOURCES = dict(list(csv.reader((ROOT / "seeds/ga4_sources.csv").read_text().splitlines()))[1:])


def calls():
    for name, (own, _) in (VISITS | JOURNEYS).items():
        for number, call in enumerate(own):
            yield {"anonymousId": uid(name), "messageId": f"{name} {number}"} | call


def streams():
    batch = Batch()
    for kind, agents in (("crawler", CRAWLERS), ("browser", BROWSERS)):
        for number, agent in enumerate(agents):
            at = "2025-03-03 09:00:00" if kind == "crawler" else "2025-03-02 09:00:00"
            name = f"{kind} {number}"
            batch.event(name, name, at, event_type=kind, browser_user_agent=agent).device(name)
    for source in GA4_SOURCES:
        batch.browser(source, source, "2025-03-03 09:00:00").device(source)
        batch.location(source, utm_source=source, utm_medium="referral", utm_content=source)
    clock = {"device_created_at": 1e9, "device_sent_at": 1e9 + 60, "server_received_at": 1.74e9}
    batch.browser("streams", "streams", None, browser_user_agent="curl/8", is_server=True, **clock)
    address = "https://shop.example/#/caf%C3%A9/?gclid=x&UTM_CAMPAIGN=a+b"
    batch.browser("no clock", None, "2025-03-03 09:00:00", **clock | UNREADABLE_CLOCK)
    return batch.location("streams", "/", page_url=address).device("streams")


def snowplow():
    screen = {
        "domain_userid": uid("snowplow"),
        "event_name": "screen_view",
        "unstruct_event": json.dumps({"data": {"data": {"name": "Basket", "sku": "B"}}}),
        "platform": "srv",
        "useragent": "curl/8",
        "dvce_created_tstamp": "2020-01-01 00:00:00",
        "dvce_sent_tstamp": "2020-01-01 00:00:10",
        "collector_tstamp": "2025-03-03 10:00:10",
    }
    true = dict.fromkeys(["true_tstamp", "dvce_created_tstamp"], "2025-03-03 08:00:00")
    structured = {"domain_userid": uid("structured"), "event_name": "event", "se_action": "signup"}
    return [screen, screen | true | structured | {"page_url": "https://shop.example/"}]


@pytest.fixture(scope="module")
def built(module_warehouse, tmp_path_factory):
    warehouse, folder = module_warehouse, tmp_path_factory.mktemp("traffic")
    for part in ("dbt_project", "profiles", "seeds"):
        shutil.copytree(ROOT / part, folder / part, symlinks=True)
    for seed, rows in SEED_ROWS.items():
        with (folder / f"seeds/{seed}.csv").open("a") as file:
            file.writelines(f"{row}\n" for row in rows)
    goals = folder / "seeds/goals.csv"
    goals.write_text(goals.read_text().replace(",purchase", ",Order Completed"))
    (folder / "calls.jsonl").write_text("".join(f"{json.dumps(call)}\n" for call in calls()))
    warehouse.run("load", folder / "calls.jsonl", "--mapping", "segment")
    (folder / "snowplow.jsonl").write_text("\n".join(map(json.dumps, snowplow())))
    warehouse.run("load", folder / "snowplow.jsonl", "--mapping", "snowplow")
    warehouse.run("load", streams().write(folder))

    def build():
        named = "{mart_properties: [sku, test.arm]}"
        return warehouse.run("build", "--vars", named, CLICKGATE_PROJECT=folder).stderr

    return warehouse, build(), build


def session(warehouse, name, columns):
    query = f"select {', '.join(columns)} from dm.sessions where user_id = '{uid(name)}'"
    return [dict(zip(columns, row, strict=True)) for row in warehouse.rows(query)]


@pytest.mark.parametrize("name", VISITS)
def test_a_visit(built, name):
    right = VISITS[name][1]

    assert session(built[0], name, right or ["events"]) == ([] if right is NO_SESSION else [right])


def test_the_four_streams_follow_the_same_rules(built):
    right = {"channel": "Paid Search", "campaign": "a b", "entry_page": "/café"}
    right["toUnixTimestamp(started_at)"] = 1_740_000_000 - 60

    assert session(built[0], "streams", right) == [right]


def test_snowplow_has_screens_servers_and_clocks_too(built):
    right = {"entry_page": "Basket", "pageviews": 1}
    right["toString(started_at)"] = "2025-03-03 10:00:00.000000"

    assert session(built[0], "snowplow", right) == [right]


def test_snowplows_true_time_stands_and_an_action_meets_a_goal(built):
    right = {"is_converted": True, "toString(started_at)": "2025-03-03 08:00:00.000000"}

    assert session(built[0], "structured", right) == [right]


def test_an_unreadable_clock_leaves_the_time_and_a_code(built):
    found = (
        "select toString(event_ts), parse_errors from ods.browser_event where event_id = {id:UUID}"
    )

    assert built[0].rows(found, id=uid("no clock")) == [
        ("2025-03-03 09:00:00.000000", ["invalid_clock"])
    ]


def test_excluded_events_are_kept_and_flagged(built):
    flagged = "select count(), countIf(is_bot), count(session_id) from dm.events where is_excluded"

    assert built[0].rows(flagged) == [(5, 0, 0)]


def test_events_show_only_the_named_properties(built):
    shown = built[0].rows("select distinct properties from dm.events where notEmpty(properties)")

    assert sorted(shown, key=str) == [({"sku": "A-1", "test.arm": "2"},), ({"sku": "B"},)]


def test_a_further_campaign_before_the_conversion_is_a_touch(built):
    credited = built[0].rows(
        "select model, channel, campaign, revenue from dm.attribution "
        "where campaign != '(not set)' and model in ('first_touch', 'last_touch', 'linear')"
    )

    assert sorted(credited) == [
        ("first_touch", "Paid Search", "first", 8),
        ("last_touch", "Email", "second", 8),
        ("linear", "Email", "second", 4),
        ("linear", "Paid Search", "first", 4),
    ]


def test_funnel_steps_come_in_order_each_on_an_event_of_its_own(built):
    warehouse = built[0]
    taken = "select toString(user_id), steps_taken from dm.funnel_sessions where funnel = 'own'"
    by_step = "select sum(sessions) from dm.funnel where funnel = 'own' group by step order by step"

    assert dict(warehouse.rows(taken)) == {uid(name): n for name, (_, n) in JOURNEYS.items() if n}
    assert warehouse.rows(by_step) == [(12,), (10,), (8,)]


def test_other_funnels_do_not_decide_a_tie(built):
    assert built[0].rows("select steps_taken from dm.funnel_sessions where funnel = 'tie'") == [
        (2,)
    ]


def test_an_order_that_may_be_a_servers_is_not_left_out_in_silence(built):
    assert '1 of "Order Completed", which meet a goal, with a revenue of 7.' in built[1]


def test_crawlers_are_flagged_and_real_browsers_are_not(built):
    rows = built[0].rows(
        "select event_type, browser_user_agent, is_bot, marts.device_type from dds.event "
        "join dm.events as marts using event_id"
    )
    types = {"desktop": "Computer", "mobile": "Mobile", "tablet": "Tablet"}
    browsers = [row[1:] for row in rows if row[0] == "browser"]

    assert sum(row[2] for row in rows if row[0] == "crawler") >= 0.99 * len(CRAWLERS) > 2000
    assert len(browsers) > 500 and [agent for agent, is_bot, _ in browsers if is_bot] == []
    agreed = sum(types[BROWSERS[agent]] == device_type for agent, _, device_type in browsers)
    assert agreed >= 0.99 * len(browsers)


def test_each_source_that_ga4_knows_gets_its_channel(built):
    found = built[0].rows("select utm_content, channel from dm.sessions where utm_content != ''")
    right = {name: f"Organic {kind.title()}" for name, kind in GA4_SOURCES.items()}
    # GA4 takes these for searches.
    mail = ["mail.google.com", "mail.rambler.ru", "mail.yandex.ru", "email.seznam.cz"]

    assert dict(found) == right | dict.fromkeys(mail, "Email")


def test_a_pattern_that_matches_nothing_is_named_with_the_nearest_value(built):
    warehouse, printed, _ = built
    unmatched = warehouse.rows("select label, step from dq.unmatched_patterns order by all")

    assert unmatched == [*[("checkout", step) for step in (1, 2, 3)], ("query", 0), ("typo", 0)]
    assert (
        'typo matches nothing: no event_type fits "purchse". The nearest is "purchase"' in printed
    )


def test_a_share_that_moves_warns(built):
    warehouse, printed, _ = built
    results = warehouse.rows(
        "select check_name, groupArray(status) from (select * from dq.check_results "
        "where endsWith(check_name, '_share') order by check_date) group by check_name"
    )

    # The 2nd has only real browsers, as has the one visit before it. The 3rd is quite different.
    names = ["bot_share", "direct_share", "unknown_device_share"]
    assert dict(results) == {name: ["pass", "warn"] for name in names}
    assert "% on 2025-03-03, and usually 0%." in printed


def test_a_newer_list_rejudges_stored_events(built):
    warehouse, _, build = built
    assert session(warehouse, "a desktop", ["events"])
    warehouse.client.command(
        "insert into meta.maintained_lists values ('crawlers', [999], 1, {new:String}, '')",
        {"new": WINDOWS.partition("Gecko) ")[2]},
    )

    build()

    assert session(warehouse, "a desktop", ["events"]) == []
    assert session(warehouse, "a tablet", ["events"]) == []
    assert session(warehouse, "a phone called Cubot", ["events"])
