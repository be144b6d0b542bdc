"""What a build costs on a history that is already built."""

import os
import statistics
from functools import partial
from pathlib import Path
from unittest import mock

from clickhouse_connect.driver import Client

from benchmarks import measure, shop
from benchmarks.measure import REPEATS, Cost, clickgate
from clickgate.generate import continue_world
from tests.support.lines import Batch, uid

NEW_EVENTS = 10_000
DAYS_LATE = 80


def run(client: Client, world: Path) -> dict[str, float]:
    new = [_next_day(client, world) for _ in range(REPEATS)]
    figures = Cost.median(new).named("10,000 new events")
    figures |= _late_event(client, world).named("one late event")
    figures |= _sign_in(client, world).named("one sign-in")
    idle = [measure.cost(client, shop.build) for _ in range(REPEATS)]
    return figures | Cost.median(idle).named("nothing new")


def erasures(client: Client) -> dict[str, float]:
    """Last, since it ends the releases' sharing of some files."""

    def erase(order: str) -> Cost:
        (customer,) = client.query(
            "select id from dds.known_as where kind = 'customer' and person_id = "
            f"(select person_id from dm.people where is_customer and orders > 0 order by {order} limit 1)"
        ).result_rows[0]
        cost = measure.cost(
            client, partial(clickgate, "erase", "--user", customer, "--yes", *shop.VARS)
        )
        assert not client.command(
            "select count() from dds.click where user_custom_id = {id:String}", {"id": customer}
        )
        return cost

    usual = Cost.median([erase("person_id") for _ in range(REPEATS)]).named("one buyer erased")
    return usual | erase("sessions desc").named("the most frequent buyer erased")


def _next_day(client: Client, world: Path) -> Cost:
    """With that day's orders, changes to earlier ones, customers, spend and rate."""
    day = continue_world(world, NEW_EVENTS)
    clickgate("load", day)
    shop.load_tables(world, day.name.removeprefix("day="))
    return measure.cost(client, shop.build)


def _late_event(client: Client, world: Path) -> Cost:
    """In a known visit, of the user who has the most sessions after it."""
    click, at = client.query(
        f"""
        select toString(click_id), toString(event_ts + 1) from dm.events
        where event_date = (select max(date) - {DAYS_LATE} from dm.daily_kpi) and user_id = (
            select argMax(user_id, sessions) from dm.user_totals where user_id in (
                select user_id from dm.sessions where date = (select max(date) - {DAYS_LATE} from dm.daily_kpi)
            )
        )
        limit 1
        """
    ).result_rows[0]
    clickgate("load", Batch().event("late", None, at, click_id=click).write(world))
    cost = measure.cost(client, shop.build)
    assert client.command(
        f"select count(session_id) from dm.events where event_id = '{uid('late')}'"
    )
    return cost


def _sign_in(client: Client, world: Path) -> Cost:
    """On the anonymous device with the most visits."""
    device, visits, at = client.query(
        "select toString(person_id), sessions, toString((select max(last_seen_at) from dm.people)) "
        "from dm.people where not is_customer order by sessions desc limit 1"
    ).result_rows[0]
    batch = Batch().event("sign-in", "sign-in", at).geo("sign-in")
    batch.device("sign-in", user_domain_id=device, user_custom_id="newcomer")
    clickgate("load", batch.write(world))
    cost = measure.cost(client, shop.build)
    claimed = f"select count() from dm.sessions where user_id = '{device}' and person_id != user_id"
    assert int(str(client.command(claimed))) >= visits > 1
    return cost


def edits(client: Client, project: Path) -> dict[str, float]:
    """In a project that `init` made."""
    clickgate("init", project)
    models = project / "dbt_project/models"
    (models / "trivial.sql").write_text("{{ config(materialized='view') }} select 1 as one")
    run_model = partial(clickgate, "dbt", "run", "--select", "trivial", *shop.VARS)

    def edit_a_leaf() -> Cost:
        with (models / "dm/page_transitions.sql").open("a") as leaf:
            leaf.write("-- Edited.\n")
        return measure.cost(client, shop.build)

    with mock.patch.dict(os.environ, CLICKGATE_PROJECT=str(project)):
        shop.build()
        edited = Cost.median([edit_a_leaf() for _ in range(REPEATS)])
        trivial_s = statistics.median(measure.timed(client, run_model) for _ in range(REPEATS))
    return edited.named("one mart edited") | {"trivial model, s": trivial_s}
