"""What each chart should show under given filters, by SQL that shares nothing with the datasets."""

from dataclasses import dataclass
from datetime import date, timedelta

import pytest

MODELS = ("first_touch", "last_touch", "last_non_direct", "linear", "position_based")
PAGE_LENGTH = 100


@dataclass(frozen=True)
class Filters:
    first: date
    end: date
    # Conditions on a session.
    where: str = "true"
    channel: str = "true"
    goal: str | None = None
    model: str = "last_non_direct"


def expected_charts(filters):
    """A query by each chart's title. Tiles and tables are read from the page, the rest from its data."""
    f = filters
    days = f"date >= '{f.first}' and date < '{f.end}'"
    met = "session_id in (select session_id from dm.goal_conversions where goal = {goal:String})"
    in_goal, converted = (met, met) if f.goal else ("true", "is_converted")
    of_all = f"from dm.sessions where {days} and {f.where} and {f.channel}"
    chosen = f"{of_all} and {in_goal}"
    is_narrowed = f.goal or f.where != "true"
    placed = f"session_id in (select session_id from dm.sessions where {f.where} and {in_goal})"
    orders = (
        f"order_id in (select order_id from dm.orders where {placed})" if is_narrowed else "true"
    )
    credited = f"{days} and {f.channel} and model = '{f.model}' and {orders}"
    money = f"""(
        select channel, source, campaign, share, toFloat64(revenue) as r, 0 as back, null as paid
        from dm.credits where order_id != '' and {credited}
        union all select channel, source, campaign, 0, 0, toFloat64(refunded), null
        from dm.refund_credits where {credited}
        union all select channel, source, campaign, 0, 0, 0, toFloat64(spend)
        from dm.ad_spend where {days} and {f.channel} and {not is_narrowed})"""
    sums = """sum(share), sum(r), sum(back), sum(r - back), sum(paid),
        sumIf(r, (source, campaign) in (select source, campaign from dm.ad_spend)) / nullIf(sum(paid), 0)"""
    figures = f"""countIf({in_goal}), avgOrNullIf(is_bounce, {in_goal}), countIf({converted}),
        avg({converted}), sumIf(revenue, {in_goal})"""
    views = f"""(
        select session_id, page_url_path as page, event_ts, event_id from dm.events
        where event_type = 'pageview' and session_id in (select session_id {chosen}))"""
    newcomers = f"select user_id, toMonday(date) as week {chosen} and session_number = 1"
    came_back = ", ".join(
        f"if(week + {7 * n + 6} <= (select max(date) from dm.sessions), "
        f"avg((user_id, week + {7 * n}) in (select user_id, toMonday(date) from dm.sessions)), null)"
        for n in (1, 2, 3, 4, 6, 8, 12)
    )
    return {
        "Users": f"select uniqExact(user_id) {chosen}",
        "Sessions": f"select count() {chosen}",
        "Bounce rate": f"select avg(is_bounce) {chosen}",
        "Conversions": f"select countIf({converted}) {of_all}",
        "Conversion rate": f"select avg({converted}) {of_all}",
        "Session revenue": f"select sum(revenue) {chosen}",
        "Against the period before": _periods(f, f"uniqExactIf(user_id, {in_goal}), {figures}"),
        "Users and sessions by day": f"select date, count(), uniqExact(user_id) {chosen} "
        "group by date order by date with fill",
        "Conversion rate by day": f"select date, toNullable(avg({converted})) {of_all} "
        "group by date order by date with fill",
        "Sessions by device": f"select device_type, count() {chosen} group by 1",
        "Sessions by country": f"select geo_country, count() {chosen} group by 1",
        "Goals met": "select goal, count() from dm.goal_conversions where session_id in "
        f"(select session_id {chosen}) {'and goal = {goal:String}' * bool(f.goal)} group by 1",
        "Sessions by channel": f"select channel, count() {chosen} group by 1",
        "Conversion rate by channel": f"select channel, avg({converted}) {of_all} group by 1",
        "Conversions credited, by attribution model": "select channel, "
        + ", ".join(f"sumIf(share, model = '{model}')" for model in MODELS)
        + f" from dm.credits where {days} and {f.channel} and conversion_session_id in "
        f"(select session_id from dm.sessions where {f.where} and {in_goal}) group by 1",
        "Sources and campaigns": f"select source, medium, campaign, {figures} {of_all} group by 1, 2, 3",
        "Orders": f"select sum(share) from {money}",
        "Revenue": f"select sum(r) from {money}",
        "Refunds": f"select sum(back) from {money}",
        "Net revenue": f"select sum(r - back) from {money}",
        "Spend": f"select sum(paid) from {money}",
        "Money by channel": f"select channel, {sums} from {money} group by 1",
        "Money by campaign": f"select channel, source, campaign, {sums} from {money} group by 1, 2, 3",
        "Top products": f"select p.1, sum(p.2), sum(p.3) from dm.orders array join products as p where {days} "
        + (
            f"and session_id in (select session_id {chosen.replace(days, 'true')})"
            * bool(is_narrowed)
        )
        + " group by 1",
        "Tracked orders against the books": "select date, sum(is_booked), sum(is_booked * is_tracked), "
        "avgIf(is_tracked, is_booked), sum(not is_booked), sum(revenue * is_booked), "
        f"sum(revenue * (not is_tracked)) from dm.orders where {days} group by 1",
        "Funnel steps": "select concat(toString(step), '. ', step_name), countIf(steps_taken >= step) "
        "from dm.funnel_sessions cross join (select distinct step, step_name from dm.funnel) as steps "
        f"where session_id in (select session_id {chosen}) group by 1",
        "Users by their present segment": "select segment, count() from dm.users "
        f"where user_id in (select user_id {chosen}) group by 1",
        "Top pages": f"""select page, sum(a), sum(b), sum(c) from (
            select page, 1 as a, 0 as b, 0 as c from {views}
            union all select entry_page, 0, 1, 0 {chosen}
            union all select exit_page, 0, 0, 1 {chosen}) group by 1""",
        "Next page": f"""select before, page, count() from (
            select page, lagInFrame(page) over (partition by session_id order by event_ts, event_id) as before
            from {views} where page is not null) where before is not null group by 1, 2""",
        "Retention: share of new users who came back": f"select week, count(), {came_back} "
        f"from ({newcomers}) group by week",
    }


def _periods(f, figures):
    before = f.first - (f.end - f.first)
    return " union all ".join(
        f"select '{first} to {end - timedelta(1)}', {figures} from dm.sessions "
        f"where date >= '{first}' and date < '{end}' and {f.where} and {f.channel}"
        for first, end in ((before, f.first), (f.first, f.end))
    )


def with_changes(periods):
    before, chosen = sorted(periods)
    pairs = list(zip(before[1:], chosen[1:], strict=True))
    changes = [(new, float(new) / float(old) - 1 if old else None) for old, new in pairs]
    return [
        (before[0], *(cell for old, _ in pairs for cell in (old, None))),
        (chosen[0], *(cell for pair in changes for cell in pair)),
    ]


def is_shown_as(value, text):
    """To the digits that the page shows."""
    if value is None:
        return text in ("N/A", "No data")
    if isinstance(value, str | date):
        return text == str(value)
    number = text.replace(",", "").replace("\N{MINUS SIGN}", "-").rstrip("%")
    digit = 10.0 ** -len(number.partition(".")[2])
    scale = 100 if text.endswith("%") else 1
    return text != "N/A" and abs(float(number) - scale * float(value)) <= 0.51 * digit


def assert_shows(title, shown, rows):
    cells = [[shown]] if isinstance(shown, str) else shown
    assert len(cells) == min(len(rows), PAGE_LENGTH) > 0, (title, shown, rows)
    for texts in cells:
        assert any(len(row) == len(texts) and all(map(is_shown_as, row, texts)) for row in rows), (
            title,
            texts,
            rows,
        )


def assert_draws(title, data, rows):
    """An axis of days comes in milliseconds."""

    def axis(key):
        return (key - date(1970, 1, 1)).days * 86_400_000 if isinstance(key, date) else key

    drawn = {(key, n): v for key, *values in map(dict.values, data) for n, v in enumerate(values)}
    expected = {(axis(key), n): v for key, *values in rows for n, v in enumerate(values)}
    assert drawn and drawn == pytest.approx(expected), title
