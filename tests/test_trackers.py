"""Trackers' habits that would cut a visit in two, lose its source or lose its visitor."""

import pytest

from tests.support.cases import Case, call, load_cases
from tests.support.shop_day import AGENT, SHOP

AD = f"{SHOP}/?utm_source=google&utm_medium=cpc&utm_campaign=spring"
SESSIONS = """select channel, source, campaign, pageviews from dm.sessions
    where in_month(date) order by started_at, 1"""
CREDITED = """select campaign, revenue from dm.credits
    where in_month(date) and model = 'first_touch' and order_id != '' """
LAST_CLICK = {
    "session_traffic_source_last_click": {"google_ads_campaign": {"campaign_name": "Spring"}}
}


def ga4(at, name="page_view", columns=None, **parameters):
    kinds = {int: "int_value", str: "string_value"}
    listed = [
        {"key": key, "value": {kinds[type(value)]: value}} for key, value in parameters.items()
    ]
    row = {"event_timestamp": f"@@-{at}:00Z", "event_name": name, "event_params": listed}
    return row | {"user_pseudo_id": "@@", "platform": "WEB"} | (columns or {})


def posthog(at, event, distinct_id, **properties):
    properties = {
        name if name in ("alias", "revenue") else f"${name}": own
        for name, own in properties.items()
    }
    return {
        "timestamp": f"@@-{at}:00Z",
        "event": event,
        "distinct_id": distinct_id,
        "properties": properties,
    }


def posthog_alias(distinct_id, alias):
    return [
        posthog("03T10:00", "$pageview", "anon@@", device_id="anon@@", current_url=AD),
        posthog("04T10:00", "$create_alias", distinct_id, lib="posthog-python", alias=alias),
        posthog("05T10:00", "Order Completed", "ann@@", lib="posthog-python", revenue=90),
    ]


def mixpanel(at, event, distinct_id, **properties):
    return {
        "event": event,
        "properties": {"time": f"@@-{at}:00Z", "distinct_id": distinct_id} | properties,
    }


def case(records, right, ask=SESSIONS):
    return Case([{"events.jsonl": records}], right, ask)


def requests(*forwarded):
    line = '10.0.0.5 - - [03/Jan/2021:10:0{}:00 +0000] "GET / HTTP/1.1" 200 5 "-" "{}" "{}"\n'
    return "".join(line.format(n, AGENT, address) for n, address in enumerate(forwarded))


CASES = {
    "behind a proxy": Case(
        [
            {
                "access.log": requests(
                    "192.0.2.7", "2001:db8::1, 10.0.0.4", "192.0.2.7:443", "-", "unknown"
                )
            }
        ],
        "1; 2; 2",
        "select pageviews from dm.sessions where in_month(date) order by 1",
    ),
    "GA4 names an ad's campaign, and repeats it on a direct visit": case(
        [
            ga4(
                "03T10:00",
                columns=LAST_CLICK,
                page_location=f"{SHOP}/?gclid=a",
                source="google",
                medium="organic",
            ),
            ga4("04T10:00", columns=LAST_CLICK, page_location=SHOP),
            ga4(
                "05T10:00",
                columns=LAST_CLICK | {"collected_traffic_source": {"gclid": "b"}},
                page_location=SHOP,
            ),
            ga4(
                "06T10:00",
                columns=LAST_CLICK,
                page_location=AD.replace("spring", "own") + "&gclid=c",
            ),
        ],
        "Paid Search google Spring 1; Direct (direct) (not set) 1; Paid Search google Spring 1; "
        "Paid Search google own 1",
    ),
    "GA4 has the tags of a cleaned URL": case(
        [
            ga4("03T10:00", page_location=SHOP, source="news", medium="email", campaign="june"),
            ga4(
                "04T10:00",
                columns={"collected_traffic_source": {"manual_source": "flyer"}},
                page_location=SHOP,
            ),
            ga4(
                "05T10:00",
                page_location=SHOP,
                page_referrer="https://paypal.com/",
                source="paypal.com",
                medium="referral",
            ),
            ga4("06T10:00", "sign_up", page_location=SHOP, source="footer"),
        ],
        "Email news june 1; Unassigned flyer (not set) 1; "
        "Direct (direct) (not set) 1; Direct (direct) (not set) 0",
    ),
    "GA4's events of one request": case(
        [
            ga4(
                "03T10:00",
                columns={"batch_ordering_id": n // 3, "batch_event_index": n % 3},
                page_location=f"{SHOP}/{n}",
            )
            for n in range(6)
        ],
        "['/0','/1','/2','/3','/4','/5']",
        "select pages from dm.sessions where in_month(date)",
    ),
    "GA4's purchase from a server": case(
        [ga4("03T10:00", page_location=AD), ga4("03T13:00", "purchase", value=70)],
        "spring 70",
        CREDITED.replace("first_touch", "last_touch"),
    ),
    "GA4's purchase in an app store": case(
        [
            ga4(
                "03T10:00",
                "in_app_purchase",
                {"platform": "IOS"},
                value=4_990_000,
                price=4_990_000,
                product_id="gem",
            )
        ],
        "4.99 [('gem',1,4.99)]",
        "select revenue, products from dm.orders where in_month(date)",
    ),
    "PostHog's alias": case(posthog_alias("ann@@", "anon@@"), "spring 90", CREDITED),
    "PostHog's alias the other way": case(posthog_alias("anon@@", "ann@@"), "spring 90", CREDITED),
    "Mixpanel's alias": case(
        [
            mixpanel("03T10:00", "$mp_web_page_view", "anon@@", **{"$current_url": AD}),
            mixpanel("04T10:00", "$create_alias", "anon@@", alias="ann@@", mp_lib="ruby"),
            mixpanel("05T10:00", "Order Completed", "ann@@", mp_lib="ruby", revenue=90),
        ],
        "spring 90",
        CREDITED,
    ),
    "an app's one id changes at the sign-in": case(
        [
            posthog("03T10:00", "$screen", "anon@@"),
            posthog("03T10:01", "$identify", "bob@@", anon_distinct_id="anon@@"),
            *(
                posthog(at, "$screen", "bob@@", is_identified=True)
                for at in ("03T10:02", "04T10:00")
            ),
        ],
        "1 1 [2,1]",
        "select uniq(user_id), uniq(person_id), arraySort(n -> -n, groupArray(pageviews)) "
        "from dm.sessions where in_month(date)",
    ),
    "a heartbeat keeps a session open, and starts none": case(
        [
            posthog(f"03T{at}", event, "@@", current_url=url)
            for at, event, url in [
                *(
                    ("10:00", "$pageview", AD),
                    ("10:25", "$pageleave", AD),
                    ("10:50", "$pageview", AD),
                ),
                *(
                    ("13:00", "$pageleave", AD),
                    ("13:20", "$pageleave", AD),
                    ("13:25", "$pageview", SHOP),
                ),
                ("16:00", "$pageleave", AD),
            ]
        ],
        "Paid Search 3000; Direct 0",
        "select channel, duration_s from dm.sessions where in_month(date) order by started_at",
    ),
    "two devices make the same id": case(
        [
            call(device, "03T10:00") | {"messageId": "00000000-0000-4000-8000-000000000001"}
            for device in "aba"
        ],
        "Direct (direct) (not set) 1; Direct (direct) (not set) 1",
    ),
    "Matomo's tags, and a campaign's id": case(
        [
            call("a", "03T10:00", url="/?mtm_source=news&mtm_medium=email&mtm_campaign=june"),
            call("b", "04T10:00", url="/?pk_source=news&pk_medium=email&pk_campaign=july"),
            call("c", "05T10:00", url="/?gclid=a&gad_campaignid=111"),
        ],
        "Email news june 1; Email news july 1; Paid Search google 111 1",
    ),
}


@pytest.fixture(scope="module")
def site(module_warehouse, tmp_path_factory):
    load_cases(module_warehouse, tmp_path_factory.mktemp("trackers"), CASES.values(), 2021)
    module_warehouse.run("build")
    return module_warehouse


@pytest.mark.any_server
@pytest.mark.parametrize("name", CASES)
def test_the_visit_is_right(site, name):
    assert CASES[name].answer(site) == CASES[name].right
