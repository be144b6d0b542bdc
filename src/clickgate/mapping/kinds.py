"""The kinds of table that `load --as` takes. dbt_project/models/ods/table_line.sql types their columns."""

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
        ("customer_id", "updated_at", "status", "currency", "refunded_amount", "refunded_at"),
    ),
    "customers": Kind(("customer_id",), ("updated_at",), keeps_traits=True),
    "ad_spend": Kind(("date", "source", "campaign", "spend"), ("currency", "updated_at")),
    "exchange_rates": Kind(("date", "currency", "rate"), ("updated_at",)),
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
TIMES = ("ordered_at", "updated_at", "refunded_at", "date")
NUMBERS = ("amount", "refunded_amount", "spend", "rate")
