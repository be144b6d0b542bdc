"""Grafana's dashboard of the pipeline. `python monitoring/dashboard.py` writes its JSON."""

from itertools import count
from pathlib import Path
from typing import TypeVar

from grafana_foundation_sdk.builders import (
    bargauge,
    common,
    dashboard,
    prometheus,
    stat,
    statetimeline,
    timeseries,
)
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as model

FILE = Path(__file__).parent / "grafana/dashboards/pipeline.json"
# As in ClickgateMartsStale.
STALE_AFTER_S = 2 * 3600

_SOURCE = options.DataSourceRef("prometheus", "${datasource}")
_EVENTS_PATH = {"stg": "browser_raw", "ods": "browser_event", "dds": "event", "dm": "events"}
Panel = TypeVar("Panel", stat.Panel, timeseries.Panel, bargauge.Panel, statetimeline.Panel)
Panels = list[stat.Panel | timeseries.Panel | bargauge.Panel | statetimeline.Panel]


def _panel(
    panel: Panel, title: str, about: str, queries: dict[str, str], is_instant: bool = False
) -> Panel:
    """`queries` are by legend. `{$}` in one stands for the chosen warehouse."""
    for ref_id, (legend, expression) in zip("ABCD", queries.items(), strict=False):
        query = prometheus.Dataquery().ref_id(ref_id).legend_format(legend).datasource(_SOURCE)
        query.expr(expression.replace("{$", '{instance="$instance"'))
        panel.with_target(query.instant() if is_instant else query.range())
    return panel.title(title).description(about).datasource(_SOURCE).span(12).height(8)


def _colors(lowest: str, *steps: tuple[float, str]) -> dashboard.ThresholdsConfig:
    thresholds = [model.Threshold(None, lowest), *(model.Threshold(*step) for step in steps)]
    return dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(thresholds)


def _words(*words: tuple[str, str]) -> list[model.ValueMapping]:
    """The text and color of 0, of 1, and so on."""
    results = {str(value): model.ValueMappingResult(*word) for value, word in enumerate(words)}
    return [model.ValueMap(results)]


def _last_value() -> common.ReduceDataOptions:
    return common.ReduceDataOptions().calcs(["lastNotNull"]).values(False)


def _figure(title: str, about: str, query: str) -> stat.Panel:
    """Of this instant only, so that a stopped exporter does not leave the last good figure."""
    return (
        _panel(stat.Panel(), title, about, {title: query}, is_instant=True)
        .reduce_options(_last_value())
        .graph_mode(options.BigValueGraphMode.NONE)
        .thresholds(_colors("text"))
        .no_value("Unknown")
        .span(4)
        .height(4)
    )


def _lines(
    title: str, about: str, queries: dict[str, str], unit: str = "short"
) -> timeseries.Panel:
    legend = common.VizLegendOptions().show_legend(True).placement(options.LegendPlacement.BOTTOM)
    return (
        _panel(timeseries.Panel(), title, about, queries)
        .legend(legend.display_mode(options.LegendDisplayMode.LIST))
        .unit(unit)
        .min(0)
    )


def _states(title: str, about: str, queries: dict[str, str]) -> statetimeline.Panel:
    return (
        _panel(statetimeline.Panel(), title, about, queries)
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.FIXED).fixed_color("gray"))
        .merge_values(True)
        # A red gate must not be on a second page.
        .disable_pagination()
    )


def _bars(title: str, about: str, queries: dict[str, str]) -> bargauge.Panel:
    return (
        _panel(bargauge.Panel(), title, about, queries, is_instant=True)
        .reduce_options(_last_value())
        .orientation(options.VizOrientation.HORIZONTAL)
        .text(common.VizTextDisplayOptions().value_size(14))
        .thresholds(_colors("blue"))
        .unit("locale")
        .min(0)
    )


def _checks(title: str, mode: str, broken: tuple[str, str]) -> statetimeline.Panel:
    these = f'{{$,mode="{mode}"}}'
    return (
        _states(
            title,
            "As the last build that ran each check found it.",
            {"{{check}}": f"clickgate_check_broken{these} + clickgate_check_errored{these}"},
        )
        .mappings(_words(("Passed", "green"), broken, ("Could not be computed", "purple")))
        .height(16)
    )


def _now() -> Panels:
    return [
        _figure("ClickHouse", "Whether it answers the exporter.", "clickgate_up{$}")
        .mappings(_words(("Down", "red"), ("Up", "green")))
        .no_value("No metrics"),
        _figure("Marts' age", "Since the last release.", "clickgate_marts_age_seconds{$}")
        .thresholds(_colors("green", (STALE_AFTER_S, "red")))
        .unit("s"),
        _figure(
            "Red gates",
            "Gates that failed or could not be computed. Each holds all marts back.",
            'sum(clickgate_check_broken{$,mode="gate"})',
        ).thresholds(_colors("green", (1, "red"))),
        _figure(
            "Warnings",
            "Measures that are past their threshold or could not be computed.",
            'sum(clickgate_check_broken{$,mode="measure"})',
        ).thresholds(_colors("green", (1, "orange"))),
        _figure(
            "Runs",
            "Whether a run has failed or died since the last green build.",
            "clickgate_run_failed{$}",
        ).mappings(_words(("None failed", "green"), ("Failed", "red"))),
        _figure(
            "Publishing",
            "After a rollback, builds publish nothing until `clickgate publish`.",
            "clickgate_publishing_held{$}",
        ).mappings(_words(("On", "green"), ("Held", "orange"))),
    ]


def _builds() -> Panels:
    return [
        _lines(
            "Marts' age over time",
            "It falls to zero at each release.",
            {"age": "clickgate_marts_age_seconds{$}"},
            "s",
        ),
        _lines(
            "Build time",
            "Of the last build that left the marts up to date, with any wait for the lock.",
            {"build": "clickgate_build_duration_seconds{$}"},
            "s",
        ),
        _checks("Gates", "gate", ("Red", "red")),
        _checks("Measures", "measure", ("Warning", "orange")),
    ]


def _rows() -> Panels:
    return [
        _bars(
            "Events per layer",
            "As of the last release. STG counts lines, with the duplicates and the rejects.",
            {
                f"{layer}.{table}": f'clickgate_released_rows{{$,layer="{layer}",table="{table}"}}'
                for layer, table in _EVENTS_PATH.items()
            },
        ),
        _lines(
            "Rows per layer",
            "Of all tables that a release counts.",
            {"{{layer}}": "sum by (layer) (clickgate_released_rows{$})"},
        ),
        _lines("Landed lines", "In STG.", {"{{stream}}": "clickgate_landed_rows{$}"}),
        _lines(
            "Lines waiting for a build",
            "Each build brings them back to zero.",
            {"{{stream}}": "clickgate_unprocessed_rows{$}"},
        ),
        _lines(
            "Rejected lines",
            "All that ODS holds, accepted or not.",
            {"{{stream}}: {{reason}}": "clickgate_rejected_rows{$}"},
        ).no_value("None"),
        _lines(
            "Events without their click",
            "They are in no mart.",
            {
                "in their grace period": "clickgate_waiting_events{$}",
                "in quarantine": "clickgate_quarantined_events{$}",
            },
        ),
    ]


def _inputs() -> Panels:
    return [
        _lines(
            "Kafka lag",
            "Messages that ClickHouse has not read. Empty without Kafka.",
            {"{{topic}}": "clickgate_kafka_lag_messages{$}"},
        ),
        _states(
            "Kafka topics",
            "A fault is a silent broker, a missing topic, or an error of the consumer.",
            {"{{topic}}": "max by (topic) (clickgate_kafka_fault{$})"},
        ).mappings(_words(("Fine", "green"), ("Fault", "red"))),
        _lines(
            "Feeds' age",
            "Of each feed's newest loaded file. Empty without feeds.",
            {"{{feed}}": "clickgate_feed_age_seconds{$}"},
            "s",
        ),
        _states(
            "Feeds",
            "By `overdue_after_hours` in sources.yml.",
            {"{{feed}}": "clickgate_feed_overdue{$}"},
        ).mappings(_words(("On time", "green"), ("Overdue", "red"))),
    ]


def as_json() -> str:
    # The classic format, though the SDK prefers v2, which older Grafanas cannot import.
    board = (
        dashboard.Dashboard("Clickgate pipeline")
        .uid("clickgate-pipeline")
        .tags(["clickgate"])
        .time("now-24h", "now")
        .refresh("1m")
        .with_variable(
            dashboard.DatasourceVariable("datasource").label("Prometheus").type("prometheus")
        )
        .with_variable(
            dashboard.QueryVariable("instance")
            .label("Warehouse")
            .datasource(_SOURCE)
            .query("label_values(clickgate_up, instance)")
            .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        )
    )
    sections = {"Now": _now(), "Builds": _builds(), "Rows": _rows(), "Kafka and feeds": _inputs()}
    ids = count(1)
    for title, panels in sections.items():
        board.with_row(dashboard.Row(title).id(next(ids)))
        for panel in panels:
            board.with_panel(panel.id(next(ids)))
    return JSONEncoder(sort_keys=True, indent=2).encode(board.build()) + "\n"


if __name__ == "__main__":
    FILE.write_text(as_json())
