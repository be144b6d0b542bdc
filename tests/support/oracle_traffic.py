"""What an event's addresses and user agent say, in plain Python, for generated traffic."""

import re
from collections import namedtuple
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

Touch = namedtuple("Touch", "channel source medium campaign")

AD_CLICKS = {"gclid": "google", "msclkid": "bing", "ttclid": "tiktok"}
PLATFORMS = {
    "google|google.com|google.co.uk|bing|duckduckgo.com": "Search",
    "facebook|instagram.com|tiktok": "Social",
}
MEDIA = {"email": "Email", "affiliate": "Affiliates", "referral": "Referral", "(none)": "Direct"}
# The first word that a user agent has gives the value.
IN_AGENT = {
    "browser_name": {"Edg/": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"},
    "os_name": {
        "Android": "Android",
        "like Mac OS X": "iOS",
        "Macintosh": "Mac OS X",
        "Windows": "Windows",
        "Linux": "Linux",
    },
    "device_type": {"iPad": "Tablet", "Mobile": "Mobile", "Mozilla": "Computer"},
}


def is_bot(agent):
    return bool(re.search("Googlebot|Headless|WhatsApp", agent))


def _host(url):
    return urlsplit(url).hostname.removeprefix("www.") if url else None


def _channel(source, medium):
    for sources, platform in PLATFORMS.items():
        if source in sources.split("|"):
            return f"{'Paid' if medium in ('cpc', 'paid_social') else 'Organic'} {platform}"
    return "AI Assistants" if source == "chatgpt.com" else MEDIA[medium]


def _touch(fields, site):
    """And whether the link was a campaign's."""
    query = {name.lower(): value for name, value in parse_qsl(fields["page_url"].partition("?")[2])}
    source, medium, campaign = (
        fields[tag] or query.get(tag) for tag in ("utm_source", "utm_medium", "utm_campaign")
    )
    for parameter in AD_CLICKS.keys() & query.keys():
        source, medium = source or AD_CLICKS[parameter], medium or "cpc"
    is_tagged = bool(source or medium or campaign)
    referrer = _host(fields["referer_url"])
    if referrer and (referrer == "paypal.com" or referrer.split(".")[-2:] == site.split(".")[-2:]):
        referrer = None
    referrer = referrer or ("facebook" if "fbclid" in query else None)
    source = (source or referrer or "(direct)").lower()
    medium = (medium or ("referral" if referrer else "(none)")).lower()
    return Touch(_channel(source, medium), source, medium, campaign or "(not set)"), is_tagged


def enriched(fields):
    url, event_type = urlsplit(fields["page_url"]), fields["event_type"].strip()
    path = url.fragment.partition("?")[0] if url.fragment.startswith("/") else url.path
    site = _host(fields["page_url"])
    touch, is_tagged = _touch(fields, site)
    from_agent = {
        name: next(value for word, value in words.items() if word in fields["browser_user_agent"])
        for name, words in IN_AGENT.items()
    }
    page = unquote(path).rstrip("/") or "/"
    return SimpleNamespace(
        **{"properties": {}} | from_agent | fields,
        id=fields["event_id"].lower(),
        type=event_type,
        is_view=event_type == "pageview",
        is_goal=event_type == "purchase" or (event_type, page) == ("pageview", "/confirmation"),
        device=fields["user_domain_id"],
        customer=fields.get("user_custom_id"),
        role="own",
        page=page,
        site=site,
        touch=touch,
        is_tagged=is_tagged,
    )


def touches_of(landing, views):
    """Each with its time."""
    touches = [(landing.at, landing.touch)]
    for view in views:
        if view.is_tagged and view.touch != touches[-1][1]:
            touches.append((view.at, view.touch))
    return touches
