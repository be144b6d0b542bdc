"""Visits as Segment calls, each with what its session must show."""

WINDOWS = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/131.0.0.0 Safari/537.36"
)
ANDROID = WINDOWS.replace("Windows NT 10.0; Win64; x64", "Linux; Android 13; {}")
CUBOT = ANDROID.format("CUBOT KINGKONG 9").replace(" Safari", " Mobile Safari")
SHOP = "https://www.shop.example"
NO_SESSION = None


def page(address="/", referrer=None, second=0, agent=WINDOWS, context=None, **call):
    url = SHOP + address if address.startswith("/") else address
    return {
        "type": "page",
        "timestamp": f"2025-03-03T10:{second // 60:02.0f}:{second % 60:06.3f}Z",
        "context": {"userAgent": agent, "page": {"url": url, "referrer": referrer}}
        | (context or {}),
    } | call


def track(event, address="/", second=0, **call):
    return page(address, second=second, type="track", event=event, **call)


def screen(name, second=0, **call):
    context = {"page": None, "device": {"type": "ios"}, "os": {"name": "iOS"}}
    return page(second=second, agent=None, context=context, type="screen", name=name, **call)


def clocks(created, sent, received, timestamp=None):
    return page(timestamp=timestamp, originalTimestamp=created, sentAt=sent, receivedAt=received)


def came(channel, source=None, medium=None, **more):
    named = {"channel": channel, "source": source, "medium": medium}
    return {column: value for column, value in named.items() if value} | more


def referred(host):
    return page(referrer=f"https://{host}/")


ORDER = {"properties": {"total": 40, "sku": "A-1", "test": {"arm": 2}, "email": "a@b.example"}}
SLOW = ("2025-03-02T10:00:00Z", "2025-03-02T10:00:02.5Z", "2025-03-03T10:00:03Z")

# With the seeds of test_traffic.py.
VISITS = {
    "gclid": ([page("/?gclid=x", "https://google.com/")], came("Paid Search", "google", "cpc")),
    "wbraid": ([page("/?a=1&WBRAID=x")], came("Paid Search", "google", "cpc")),
    "msclkid": ([page("/#/a?msclkid=x")], came("Paid Search", "bing", "cpc")),
    "ttclid": ([page("/?fbclid=y&ttclid=x")], came("Paid Social", "tiktok")),
    "an empty click id": ([page("/?gclid=&notgclid=x")], came("Direct")),
    "a click id fills a tag": ([page("/?utm_source=youtube&gclid=x")], came("Paid Video")),
    "tags stand": ([page("/?gclid=x&utm_source=news&utm_medium=email")], came("Email", "news")),
    "fbclid": ([page("/?fbclid=x")], came("Organic Social", "facebook", "referral")),
    "a copied link": ([page("/?fbclid=x", "https://blog.example/")], came("Referral")),
    "spelled tags": (
        [page("/?Utm_Source=A&amp;UTM_MEDIUM=Email&utm_Campaign=Caf%C3%A9+2%2B1#top")],
        came("Email", "a", "email", campaign="Café 2+1"),
    ),
    "medium organic": ([page("/?utm_source=x&utm_medium=organic")], came("Organic Search")),
    "back from paying": ([referred("www.sandbox.paypal.com")], came("Direct", referer_host=None)),
    "a lookalike": ([referred("notpaypal.com")], came("Referral")),
    "back from signing in": ([referred("accounts.google.co.uk")], came("Direct")),
    "a subdomain": ([page("https://a.shop.co.uk/", "https://b.shop.co.uk/")], came("Direct")),
    "a neighbour": ([page("https://shop.co.uk/", "https://rival.co.uk/")], came("Referral")),
    "a tenant": ([page("https://a.myshopify.com/", "https://b.myshopify.com/")], came("Referral")),
    "a wildcard suffix": ([page("https://a.co.ck/", "https://b.co.ck/")], came("Referral")),
    "addresses": ([page("http://10.0.0.1/", "http://11.1.0.1/")], came("Referral", "11.1.0.1")),
    "localhost": (
        [page("http://localhost:3000", "http://localhost:80/")],
        came("Direct", site="localhost", entry_page="/"),
    ),
    "another own site": ([referred("www.laden.example")], came("Direct", site="shop.example")),
    "a named site": ([page("https://WWW.Laden.example:8443/")], {"site": "Der Laden"}),
    "a country's search": ([referred("www.google.com.au")], came("Organic Search")),
    "a search host": ([referred("de.search.yahoo.com")], came("Organic Search")),
    "a document": ([referred("docs.google.com")], came("Referral")),
    "a borrowed name": ([referred("google.rival.com")], came("Referral")),
    "web mail": ([referred("mail.yandex.ru")], came("Email")),
    "an app": (
        [page(referrer="android-app://com.google.android.googlequicksearchbox/")],
        came("Organic Search"),
    ),
    "an assistant": ([referred("gemini.google.com")], came("AI Assistants")),
    "an assistant's tag": ([page("/?utm_source=chatgpt.com")], came("AI Assistants")),
    "a trailing slash": (
        [page("/confirmation/?a=/b")],
        {"entry_page": "/confirmation", "is_converted": True, "is_engaged": True},
    ),
    "an encoded goal": ([page("/danke-schön")], {"is_converted": True}),
    "a goal below a slash": ([page("/done/")], {"entry_page": "/done", "is_converted": True}),
    "an encoded path": ([page("/caf%C3%A9+1%2F")], {"entry_page": "/café+1/"}),
    "no text when decoded": ([page("/caf%E9/")], {"entry_page": "/caf%E9"}),
    "a route": ([page("/app/#!/offers/?x=1")], {"entry_page": "/offers"}),
    "an anchor": ([page("/faq#ship/ping")], {"entry_page": "/faq"}),
    "no page view on a goal's page": (
        [track("Scrolled", "/confirmation")],
        {"is_converted": False},
    ),
    "the tracker's own name": ([track("Order Completed", **ORDER)], {"revenue": 40}),
    "an event before the first page": (
        [track("Consent", "/x"), page("/sale?utm_medium=email", second=1)],
        came("Email", entry_page="/sale", is_engaged=False, is_bounce=False),
    ),
    "ten seconds": ([page(), track("Scrolled", second=10)], {"is_engaged": True}),
    "screens": (
        [screen("Home? 100%/"), screen("Paid", 1, event="Paid")],
        {
            "pageviews": 2,
            "entry_page": "Home? 100%/",
            "is_converted": True,
            "device_type": "Mobile",
        },
    ),
    "a desktop": (
        [page()],
        {"browser_name": "Chrome", "os_name": "Windows", "device_type": "Computer"},
    ),
    "a tablet": ([page(agent=ANDROID.format("Pixel C"))], {"device_type": "Tablet"}),
    "a stated system": ([page(context={"os": {"name": "Plan 9"}})], {"os_name": "Plan 9"}),
    "a phone called Cubot": ([page(agent=CUBOT)], {"device_type": "Mobile"}),
    "a crawler on it": ([page(agent=f"{CUBOT} (compatible; Googlebot/2.1)")], NO_SESSION),
    "a bot of one's own": ([page(agent="Our uptime probe")], NO_SESSION),
    "a server": (
        [track("Order Completed", agent="python-requests/2.32", channel="server", **ORDER)],
        {"revenue": 40, "browser_name": None},
    ),
    "a server's library": (
        [track("x", agent="curl/8", context={"library": {"name": "analytics-php"}})],
        {"events": 1},
    ),
    "staging": ([page("https://staging.shop.example/")], NO_SESSION),
    "the office": ([page(context={"ip": "192.0.2.127"})], NO_SESSION),
    "next door": ([page(context={"ip": "192.0.2.128"})], {"events": 1}),
    "the office on IPv6": ([page(context={"ip": "2001:DB8::5"})], NO_SESSION),
    "staff": ([page(userId="Kim@shop.example")], NO_SESSION),
    "a test device": ([page(anonymousId="tester")], NO_SESSION),
    "a slow clock": ([clocks(*SLOW)], {"toString(started_at)": "2025-03-03 10:00:00.500000"}),
    "a time that was set": (
        [clocks(*SLOW, timestamp="2025-03-01T00:00:00Z")],
        {"toString(date)": "2025-03-01"},
    ),
    "a clock in 1970": (
        [clocks("1970-01-01T00:00:00Z", "1970-01-01T00:00:03Z", SLOW[2])],
        {"toString(started_at)": "2025-03-03 10:00:00.000000"},
    ),
    "two steps at once": ([page("/s/cart"), page("/s/shoes")], {"pageviews": 2}),
    "a goal on a route": ([page("/app/#/merci/")], {"is_converted": True}),
    "no goal on the route's page": ([page("/app/")], {"is_converted": False}),
    "no goal with another query": ([page("/buy?step=1")], {"is_converted": False}),
    "a stray percent sign": ([page("/?utm_campaign=50%+off")], {"campaign": "50% off"}),
    "a query in the path": ([page(context={"page": {"path": "/?gclid=x"}})], came("Paid Search")),
    "a dash for a referrer": ([page(referrer="-")], came("Direct")),
    "a developers' site": ([referred("ai.google.dev")], came("Referral")),
    "a regional search host": ([referred("m.search.daum.net")], came("Organic Search")),
    "back from Amazon Pay": ([referred("payments-eu.amazon.com")], came("Direct")),
    "a messenger's browser": ([page(agent=f"{WINDOWS} Viber/23.9")], {"events": 1}),
    "a server that does not say so": (
        [
            track(
                "Order Completed",
                agent="axios/1.7",
                context={"page": None},
                properties={"total": 7},
            )
        ],
        NO_SESSION,
    ),
    "a click id that is passed on": (
        [page("/?utm_source=youtube&gclid=1"), page("/a?gclid=1", second=1)],
        {"later_touches.source": []},
    ),
    "a second click on an ad": (
        [
            page("/?gclid=1"),
            page("/?utm_source=news", second=1),
            page("/?utm_campaign=brand&gclid=2", second=2),
            page("/a?gclid=2", second=3),
            page("/?gclid=3", second=4),
        ],
        {"later_touches.campaign": ["(not set)", "brand", "(not set)"]},
    ),
    "a second campaign": (
        [
            page("/?gclid=x&utm_campaign=first"),
            page("/a?gclid=x", second=1),
            page("/b?utm_source=news&utm_medium=email&utm_campaign=second", second=2),
            page("/confirmation", "https://paypal.com/", second=3, properties={"total": 8}),
            page("/?utm_source=news&utm_medium=email&utm_campaign=late", second=4),
        ],
        came("Paid Search", campaign="first", events=5),
    ),
}

# Each with the steps that it takes of the funnel /p*, /p*, Bought.
JOURNEYS = {
    **{
        f"one instant {n}": ([track("Bought"), page("/p2"), page("/p1")], 3)
        for n in range(8)  # With other event ids each time.
    },
    "a page view sent twice": (
        [page("/p1"), page("/p1", second=0.2), track("Bought", second=5)],
        1,
    ),
    "a page seen again": ([page("/p1"), page("/x", second=4), page("/p1", second=8)], 2),
    "out of order": ([track("Bought"), page("/p1", second=1), page("/p2", second=2)], 2),
    "no page view": ([page("/p1"), track("Scrolled", "/p2", second=5)], 1),
    "a page below": ([page("/x/p1")], 0),
}
