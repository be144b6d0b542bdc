"""What the docs must say of the marts' columns."""

import html
import json
import re

import httpx

# Text that trackers and files are free to fill. Any other text column must name all its values.
FREE_TEXT = {
    *("event_type", "event_types", "event_name", "page_url", "page_url_path", "pages"),
    *("entry_page", "exit_page", "from_page", "to_page", "referer_url", "referer_host"),
    *("referer_medium", "utm_source", "utm_medium", "utm_campaign", "utm_content", "source"),
    *("medium", "campaign", "campaign_key", "later_touches", "ad_click_id", "site", "browser_name"),
    *("browser_language", "os_name", "geo_country", "geo_region_name", "currency", "order_id"),
    *("product_id", "viewed_product_id", "products", "properties", "traits", "viewed_pages"),
    *("account", "campaign_id"),
    # These two are put together from a seed's cells.
    *("channel_rule", "matched_patterns"),
}
_CHANNEL = {"channel_rules", "source_categories", "ga4_sources"}
SEEDS_BEHIND = {
    **dict.fromkeys(["channel", "first_channel"], _CHANNEL),
    **{name: {"funnels"} for name in ("funnel", "step", "step_name", "steps_taken")},
    **{name: {"goals"} for name in ("goal", "is_goal", "is_conversion", "is_converted")},
    **{name: {"click_ids"} for name in ("medium", "link_source", "link_medium", "ad_click_id")},
    "channel_rule": {"channel_rules"},
    "matched_patterns": {"goals", "funnels"},
    "is_bot": {"bot_patterns", "not_bot_patterns"},
    "is_excluded": {"exclusions"},
    "site": {"sites"},
    "referer_host": {"sites", "ignored_referrers"},
}


def manifest_of(url):
    page = httpx.get(url, trust_env=False).text
    return json.JSONDecoder().raw_decode(page, page.index('manifest:{"') + len("manifest:"))[0]


def mart_descriptions(manifest):
    return {
        (node["alias"], name): html.unescape(column["description"])
        for node in manifest["nodes"].values()
        if node["schema"] == "dm"
        for name, column in node["columns"].items()
    }


def named_values(description):
    """Those in code, and those in a seed's list."""
    lists = re.findall(r"now holds: (.*)\.", description)
    return {*re.findall("`([^`]+)`", description), *", ".join(lists).split(", ")}


def linked_seeds(description):
    return set(re.findall(r"\(#!/seed/seed\.clickgate\.(\w+)\)", description))
