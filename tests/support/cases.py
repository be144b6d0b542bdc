"""Small cases that share one warehouse, each in a month of its own. In their texts, `@@` is that month."""

import json
from dataclasses import dataclass, field
from datetime import date

from clickgate.load.loader import load

TOTALS = "select sum(orders), sum(revenue), sum(refunds) from dm.revenue_daily where in_month(date)"


@dataclass
class Case:
    # Each is the files of one load by name, with `account` or `day` for its options.
    loads: list[dict]
    right: str
    ask: str = TOTALS
    month: str = field(default="", init=False)

    def write(self, folder, first_year, number):
        self.month = f"{first_year + number // 12}-{number % 12 + 1:02}"
        for place, files in enumerate(self.loads):
            own = folder / f"case{number}" / f"load{place}"
            own.mkdir(parents=True)
            for name, content in files.items():
                if isinstance(content, list):
                    content = "".join(f"{json.dumps(record)}\n" for record in content)
                if "." in name:
                    (own / name).write_text(content.replace("@@", self.month))
            day = files.get("day") and date.fromisoformat(f"{self.month}-{files['day']}")
            yield place, own, (day, files.get("account", ""))

    def answer(self, warehouse):
        query = self.ask.replace("@@", self.month)
        for column in ("date", "first_seen_at", "event_ts"):
            query = query.replace(
                f"in_month({column})", f"startsWith(toString({column}), '{self.month}')"
            )
        text = warehouse.client.raw_query(query, fmt="TSVRaw").decode()
        return "; ".join(text.replace("\t", " ").splitlines())


def load_cases(warehouse, folder, cases, first_year):
    """With no mapping named. The first loads of all cases land together, and so on."""
    together = {}
    for number, case in enumerate(cases):
        for place, path, options in case.write(folder, first_year, number):
            together.setdefault((place, options), []).append(path)
    for (_, (day, account)), paths in sorted(together.items(), key=lambda pair: pair[0][0]):
        assert load(warehouse.client, paths, day=day, account=account).refusals == []


def call(device, at, event=None, customer=None, url="/", **properties):
    """Segment's. With no `url`, a server sends it."""
    kind = event if event in ("identify", "alias") else "track" if event else "page"
    own = (
        {"context": {"page": {"url": f"https://shop.example{url}"}}}
        if url
        else {"channel": "server"}
    )
    ids = {"anonymousId": f"{device} @@", "userId": customer and f"{customer} @@"}
    times = {"timestamp": f"@@-{at}:00Z"}
    return (
        {"type": kind, "event": event if kind == "track" else None, "properties": properties}
        | ids
        | times
        | own
    )


def bought(device, at, order_id, revenue, customer=None, **more):
    return call(device, at, "Order Completed", customer, order_id=order_id, revenue=revenue, **more)


def from_ad(campaign, source="google"):
    return f"/?utm_source={source}&utm_medium=cpc&utm_campaign={campaign}"
