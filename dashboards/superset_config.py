"""Superset's settings. The warehouse's address and password come from the environment alone."""

import os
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


def DB_CONNECTION_MUTATOR(url: Any, params: Any, *_: Any) -> tuple[Any, Any]:
    if url.host == "warehouse":
        url = url.set(
            host=os.environ["CLICKHOUSE_HOST"],
            port=int(os.environ["CLICKHOUSE_PORT"]),
            username=os.environ["CLICKHOUSE_USER"],
            password=os.environ["CLICKHOUSE_PASSWORD"],
            query={"secure": "true"} if os.environ.get("CLICKHOUSE_SECURE") == "true" else {},
        )
    return url, params
