"""Superset's settings. The warehouse's address and password come from the environment alone."""

import codecs
import os
from functools import partial
from typing import Any

SECRET_KEY = os.environ["SUPERSET_SECRET_KEY"]
# Browsers share cookies between the ports of a host, and Airflow is on this one too.
SESSION_COOKIE_NAME = "clickgate_superset"
# Its default policy would have the browser report to scarf.sh.
TALISMAN_CONFIG = {
    "force_https": False,
    "session_cookie_secure": False,
    "content_security_policy": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "worker-src": ["'self'", "blob:"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "script-src": ["'self'", "'strict-dynamic'"],
        "object-src": "'none'",
    },
    "content_security_policy_nonce_in": ["script-src"],
}
# The datasets read the chosen goal, model and dates with Jinja.
FEATURE_FLAGS = {"ENABLE_TEMPLATE_PROCESSING": True}

_PREFIX = os.environ.get("CLICKGATE_DB_PREFIX", "")
_MARTS = f"{_PREFIX}dm"
# The hosts that stand for the warehouse in clickgate/databases/. SQL Lab has the second, which opens on dm.
_WAREHOUSE, _MARTS_ONLY = "warehouse", "marts"


def _quoted(values: list[str]) -> str:
    """Superset's own `where_in` leaves a backslash as it is, which ClickHouse takes for an escape."""
    from clickhouse_connect.driver.binding import format_str

    return f"({', '.join(format_str(str(value)) for value in values)})"


def _met_goal(goals: list[str], otherwise: str = "true") -> str:
    """Whether the row's `session_id` has met one of the chosen goals."""
    met = f"select session_id from {_MARTS}.goal_conversions where goal in {_quoted(goals)}"
    return f"session_id in ({met})" if goals else otherwise


# The last day with traffic counts only if it had ended in every time zone when the marts were built.
_LAST_FINISHED_DAY = f"""(
    select max(date) - (
        max(date) >= (select toDate(max(released_at) - interval 12 hour) from {_PREFIX}dq.release)
    )
    from {_MARTS}.daily_kpi
)"""

JINJA_CONTEXT_ADDONS = {
    "quoted": _quoted,
    "met_goal": _met_goal,
    "last_finished_day": _LAST_FINISHED_DAY,
}


def _connect(is_for_sql_lab: bool) -> Any:
    from clickhouse_connect import dbapi
    from clickhouse_connect.driver.exceptions import OperationalError

    try:
        return dbapi.connect(
            host=os.environ["CLICKHOUSE_HOST"],
            port=int(os.environ["CLICKHOUSE_PORT"]),
            username=os.environ["CLICKHOUSE_USER"],
            password=os.environ["CLICKHOUSE_PASSWORD"],
            secure=os.environ.get("CLICKHOUSE_SECURE") == "true",
            database=_MARTS if is_for_sql_lab else None,
        )
    except OperationalError as error:
        raise OperationalError(
            "The warehouse does not answer. Start it, with `clickgate up` if it is the embedded "
            "engine, and reload this page."
        ) from error


def DB_CONNECTION_MUTATOR(url: Any, params: Any, *_: Any) -> tuple[Any, Any]:
    if url.host in (_WAREHOUSE, _MARTS_ONLY):
        params = params | {"creator": partial(_connect, url.host == _MARTS_ONLY)}
    return url, params


def _keep_own_limits() -> None:
    """SQL Lab puts its limit in the place of a query's own, even of `limit 1 by`. This puts it around."""
    from superset.db_engine_specs.clickhouse import ClickHouseConnectEngineSpec
    from superset.sql.parse import LimitMethod, SQLStatement

    set_limit = SQLStatement.set_limit_value

    def add_limit(statement: Any, limit: int, method: Any = LimitMethod.FORCE_LIMIT) -> None:
        has_own = statement._parsed.args.get("limit")
        set_limit(statement, limit, LimitMethod.WRAP_SQL if has_own else method)

    SQLStatement.set_limit_value = add_limit
    ClickHouseConnectEngineSpec.get_limit_from_sql = staticmethod(lambda sql: None)


def FLASK_APP_MUTATOR(app: Any) -> None:
    _keep_own_limits()

    def mark_as_utf8(response: Any) -> Any:
        """Without the mark, Excel garbles accents."""
        if response.mimetype == "text/csv" and not response.is_streamed:
            response.data = codecs.BOM_UTF8 + response.data.removeprefix(codecs.BOM_UTF8)
        return response

    app.after_request(mark_as_utf8)
