"""The kinds of table that `load` takes. dbt_project/models/ods/table_line.sql types their columns."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Kind:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    # Other usual names of a column.
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The columns of a file that has no header.
    order: tuple[str, ...] = ()
    keeps_traits: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional


KINDS = {
    "orders": Kind(
        ("order_id", "ordered_at", "amount"),
        (
            *("customer_id", "updated_at", "status", "currency", "refunded_amount", "refunded_at"),
            *("account", "alternate_id", "cancelled_at", "refund_of", "refund_id"),
            "captured_amount",
            *("tax", "shipping", "product_id", "quantity", "price"),
        ),
        aliases={
            "cancelled_at": ("canceled_at",),
            "refund_of": ("parent_id",),
            "product_id": ("sku", "product", "product_name", "item_id", "item", "item_name"),
            "quantity": ("qty",),
            "price": ("unit_price",),
        },
    ),
    "customers": Kind(("customer_id",), ("updated_at",), keeps_traits=True),
    "ad_spend": Kind(
        ("date", "source", "campaign", "spend"),
        ("currency", "updated_at", "account", "campaign_id", "clicks", "impressions", "end_date"),
        aliases={"account": ("account_id", "account_name"), "end_date": ("date_stop",)},
    ),
    "exchange_rates": Kind(("date", "currency", "rate"), ("updated_at", "rate_currency")),
    "geoip": Kind(
        ("start_ip", "country"),
        ("end_ip", "region"),
        aliases={
            "start_ip": (
                "network",
                "cidr",
                "ip_start",
                "ip_from",
                "first_ip",
                "range_start",
                "start",
            ),
            "end_ip": ("ip_end", "ip_to", "last_ip", "range_end", "end"),
            "country": ("country_code", "country_iso_code", "geo_country"),
            "region": ("geo_region_name",),
        },
        order=("start_ip", "end_ip", "country"),
    ),
}
TIMES = ("ordered_at", "updated_at", "refunded_at", "date", "end_date")
MONEY = ("amount", "captured_amount", "refunded_amount", "spend", "tax", "shipping", "price")
NUMBERS = (*MONEY, "rate", "quantity")
COUNTS = ("clicks", "impressions")
