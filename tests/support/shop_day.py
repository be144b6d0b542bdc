"""One made-up day of one shop, for the exports and the access logs to tell."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.support.lines import uid

AGENT = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"  # noqa: E501
SHOP = "https://shop.example"
PRODUCTS = [("cup", 2, 10.0), ("pot", 1, 22.5)]
# Minute, visitor, what, path, referrer. Ann sees an ad on one device, and buys on another.
STEPS = [
    (0, "phone", "page", "/?utm_source=google&utm_medium=cpc&utm_campaign=spring", ""),
    (1, "phone", "view", "/cup", f"{SHOP}/"),
    (2, "phone", "signed in", "/account", f"{SHOP}/cup"),
    (60, "laptop", "signed in", "/account", ""),
    (61, "laptop", "order", "/thanks", f"{SHOP}/account"),
    (5, "stranger", "page", "/", "https://duckduckgo.com/"),
]


@dataclass
class Event:
    id: str
    at: datetime
    device: str
    what: str
    url: str
    referrer: str
    customer: str | None
    order: str

    def name(self, page, view, order):
        return {"view": view, "order": order}.get(self.what, page)

    @property
    def properties(self):
        """By Segment's e-commerce spec, which others follow."""
        if self.what != "order":
            return {"product_id": "cup"} if self.what == "view" else {}
        products = [{"product_id": p, "quantity": n, "price": price} for p, n, price in PRODUCTS]
        own = {"order_id": self.order, "revenue": 42.5, "currency": "EUR", "products": products}
        return own | {"coupon": "WELCOME", "type": "group"}


def events_of(day):
    start = datetime.fromisoformat(f"{day}T10:00:00").replace(tzinfo=UTC)
    return [
        Event(
            uid(f"{day} {number}"),
            start + timedelta(minutes=minute),
            f"{device}-{day}",
            what,
            SHOP + path,
            referrer,
            f"ann-{day}" if what in ("signed in", "order") else None,
            f"order-{day}",
        )
        for number, (minute, device, what, path, referrer) in enumerate(STEPS)
    ]
