"""The sample shop: who comes, from where, with what, and the paths they take."""

import random
from functools import cache
from typing import NamedTuple

PRODUCTS = 120
# Source, campaign, cost per event of the whole shop, and the account's currency.
AD_CAMPAIGNS = [
    ("google", "brand", 0.02, "EUR"),
    ("google", "generic", 0.015, "EUR"),
    ("facebook", "new_season", 0.012, "USD"),
]


class Site(NamedTuple):
    weight: float
    # What stands before and after a page's path in its address.
    origin: str
    ending: str = ""


SITES = [
    Site(70, "https://shop.example.com"),
    Site(20, "https://www.shop.example.de", "/"),
    Site(10, "https://app.example.com/#"),
]


class Link(NamedTuple):
    """How a page was reached. Some trackers state the tags, and others leave them in the query."""

    referer_url: str = ""
    referer_medium: str = ""
    utm_source: str = ""
    utm_medium: str = ""
    utm_campaign: str = ""
    # One that ends in = gets a click id.
    query: str = ""


class Channel(NamedTuple):
    weight: float
    # Scales the chance of taking each further step of the funnel.
    intent: float
    links: list[Link]


INTERNAL = Link(referer_medium="internal")
PAYMENT_RETURN = Link("https://www.paypal.com/", "unknown")
FLASH_SALE = Link(query="?utm_source=newsletter&utm_medium=email&utm_campaign=flash+sale")
_GOOGLE = Link("https://www.google.com/", "search")
_BRAND = _GOOGLE._replace(utm_source="google", utm_medium="cpc", utm_campaign="brand")
CHANNELS = [
    Channel(24, 1.05, [*[Link()] * 6, PAYMENT_RETURN, Link("https://help.example.com/")]),
    Channel(26, 0.95, [_GOOGLE, _GOOGLE, Link("https://www.google.co.uk/", "search")]),
    Channel(3, 0.95, [Link("https://duckduckgo.com/", "search"), Link("https://chatgpt.com/")]),
    Channel(9, 1.2, [_BRAND, _GOOGLE._replace(query="?utm_campaign=brand&gclid=")]),
    Channel(
        8,
        0.9,
        [
            _BRAND._replace(utm_campaign="generic"),
            _GOOGLE._replace(query="?gclid="),
            Link(query="?msclkid="),
        ],
    ),
    Channel(
        10,
        0.7,
        [
            Link("https://l.facebook.com/", "social", "facebook", "paid_social", "new_season"),
            Link("https://www.tiktok.com/", "social", query="?ttclid="),
        ],
    ),
    Channel(7, 0.6, [Link("https://www.instagram.com/", "social"), Link(query="?fbclid=")]),
    Channel(
        7,
        1.3,
        [
            Link("", "email", "newsletter", "email", "weekly_offers"),
            Link(query="?UTM_SOURCE=Newsletter&UTM_MEDIUM=Email&UTM_CAMPAIGN=weekly_offers"),
        ],
    ),
    Channel(4, 0.85, [Link("https://reviews.example.org/best-shops", "unknown")]),
    Channel(
        2, 1.1, [Link("https://deals.example.net/", "unknown", "deals", "affiliate", "coupons")]
    ),
]


class Device(NamedTuple):
    weight: float
    browser_name: str
    os_name: str
    os: str
    device_type: str
    # {os} and {version} are filled in.
    user_agent: str


_BLINK = "Mozilla/5.0 ({os}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version}.0.0.0"
_CHROME, _CHROME_MOBILE = f"{_BLINK} Safari/537.36", f"{_BLINK} Mobile Safari/537.36"
_WEBKIT = "Mozilla/5.0 ({os}) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5"
_SAFARI, _SAFARI_MOBILE = f"{_WEBKIT} Safari/605.1.15", f"{_WEBKIT} Mobile/15E148 Safari/604.1"
_FIREFOX = "Mozilla/5.0 ({os}; rv:{version}.0) Gecko/20100101 Firefox/{version}.0"
_GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
_WINDOWS, _LINUX = "Windows NT 10.0; Win64; x64", "X11; Linux x86_64"
DEVICES = [
    Device(30, "Chrome", "Android", "Linux; Android 10; K", "Mobile", _CHROME_MOBILE),
    Device(
        24, "Safari", "iOS", "iPhone; CPU iPhone OS 17_5 like Mac OS X", "Mobile", _SAFARI_MOBILE
    ),
    Device(22, "Chrome", "Windows", _WINDOWS, "Computer", _CHROME),
    Device(6, "Edge", "Windows", _WINDOWS, "Computer", _CHROME + " Edg/{version}.0.0.0"),
    Device(8, "Safari", "Mac OS X", "Macintosh; Intel Mac OS X 10_15_7", "Computer", _SAFARI),
    Device(4, "Firefox", "Linux", _LINUX, "Computer", _FIREFOX),
    Device(4, "Safari", "iOS", "iPad; CPU OS 17_5 like Mac OS X", "Tablet", _SAFARI_MOBILE),
    Device(1.4, "Googlebot", "Other", "Other", "Computer", _GOOGLEBOT),
    Device(0.3, "Chrome", "Linux", _LINUX, "Computer", _CHROME.replace("Chrome", "HeadlessChrome")),
    Device(0.3, "Other", "Other", "Other", "Computer", "WhatsApp/2.23.20.0 A"),
]
BROWSER_VERSIONS = range(112, 132)


class Place(NamedTuple):
    weight: float
    country: str
    region: str
    timezone: str
    utc_offset_h: int
    language: str
    latitude: float
    longitude: float


PLACES = [
    Place(20, "DE", "Berlin", "Europe/Berlin", 1, "de_DE", 52.52, 13.405),
    Place(10, "DE", "München", "Europe/Berlin", 1, "de_DE", 48.137, 11.575),
    Place(16, "GB", "London", "Europe/London", 0, "en_GB", 51.507, -0.128),
    Place(12, "FR", "Paris", "Europe/Paris", 1, "fr_FR", 48.857, 2.352),
    Place(8, "NL", "Amsterdam", "Europe/Amsterdam", 1, "nl_NL", 52.368, 4.904),
    Place(7, "ES", "Madrid", "Europe/Madrid", 1, "es_ES", 40.417, -3.704),
    Place(6, "PL", "Kraków", "Europe/Warsaw", 1, "pl_PL", 50.065, 19.945),
    Place(14, "US", "New York", "America/New_York", -5, "en_US", 40.713, -74.006),
    Place(4, "BR", "São Paulo", "America/Sao_Paulo", -3, "pt_BR", -23.551, -46.633),
    Place(3, "JP", "東京", "Asia/Tokyo", 9, "ja_JP", 35.676, 139.65),
]

# Visits by local hour, and by weekday from Monday.
HOURLY_RHYTHM = [
    3,
    2,
    1,
    1,
    1,
    2,
    4,
    7,
    9,
    10,
    11,
    12,
    14,
    13,
    12,
    12,
    13,
    14,
    17,
    20,
    21,
    17,
    11,
    6,
]
WEEKLY_RHYTHM = [1.05, 1.0, 1.0, 0.98, 0.92, 0.9, 1.15]

JOURNEYS_PER_CHANNEL = 2000
Step = tuple[str, str]  # Event type and page.


@cache
def journeys() -> list[list[Step]]:
    """Paths through the shop; channel ``c`` owns the ``c``-th run of JOURNEYS_PER_CHANNEL."""
    dice = random.Random(0)
    return [_journey(dice, c.intent) for c in CHANNELS for _ in range(JOURNEYS_PER_CHANNEL)]


def _journey(dice: random.Random, intent: float) -> list[Step]:
    def product() -> str:
        return f"/product/{1 + int(PRODUCTS * dice.random() ** 2)}"

    def page() -> str:
        category = dice.choice(["shoes", "bags", "coats", "sale"])
        return dice.choice(["/home", "/search", f"/category/{category}", product(), product()])

    steps = [("pageview", "/home" if dice.random() < 0.4 else page())]
    if dice.random() > 0.7 * intent:
        return steps
    steps += [("pageview", page()) for _ in range(1 + int(dice.expovariate(1 / 5)))]
    chosen = product()
    for chance, further in (
        (0.3, [("pageview", chosen), ("add_to_cart", chosen), ("pageview", "/cart")]),
        (0.5, [("pageview", "/payment")]),
        (0.6, [("pageview", "/confirmation"), ("purchase", "/confirmation")]),
    ):
        if dice.random() > chance * intent:
            break
        steps += further
    return steps
