"""The shop's day, as each web server would log it."""

import gzip
from datetime import timedelta

from tests.support.records import as_json_lines
from tests.support.shop_day import AGENT, SHOP


def requests_of(events):
    """Address, time, method, path, status and referrer, with what a browser asks beside each page."""
    for e in events:
        address, path = f"192.0.2.{len(e.device)}", e.url.removeprefix(SHOP)
        yield address, e.at, "GET", path, 200, e.referrer
        yield address, e.at, "GET", "/site.CSS?v=2", 200, e.url
        yield address, e.at, "GET", "/gone", 404, e.url
        yield address, e.at, "GET", "/moved", 301, e.url
        yield address, e.at, "POST", "/api", 200, e.url


def combined_log(folder, events):
    lines = [
        f"shop.example:443 {address} - - [{at - timedelta(hours=7):%d/%b/%Y:%T} -0700] "
        f'"{method} {path} HTTP/1.1" {status} 512 "{referrer or "-"}" "{AGENT}"\n'
        for address, at, method, path, status, referrer in requests_of(events)
    ]
    lines.append('2001:db8::1 - a b [03/Mar/2025:10:00:00 +0000] "\\x16\\x03\\"" 400 - "-" "-"\n')
    (folder / "access.log.1").write_text("".join(lines[:7]))
    (folder / "access.log.2.gz").write_bytes(gzip.compress("".join(lines[7:]).encode()))


def nginx_log(folder, events):
    (folder / "access.log").write_bytes(
        as_json_lines(
            {
                "time_iso8601": at.isoformat(),
                "remote_addr": address,
                "request": f"{method} {path} HTTP/2.0",
            }
            | {
                "status": str(status),
                "http_referer": referrer,
                "http_user_agent": AGENT,
                "host": "shop.example",
            }
            for address, at, method, path, status, referrer in requests_of(events)
        )
    )


def caddy_log(folder, events):
    (folder / "access.log").write_bytes(
        as_json_lines(
            {
                "ts": at.timestamp() + 0.5241024,
                "status": status,
                "request": {
                    "remote_ip": address,
                    "method": method,
                    "host": "shop.example",
                    "uri": path,
                }
                | {"headers": {"User-Agent": [AGENT], "Referer": [referrer]}},
            }
            for address, at, method, path, status, referrer in requests_of(events)
        )
    )


LOGS = {
    "access_log-combined": combined_log,
    "access_log-nginx": nginx_log,
    "access_log-caddy": caddy_log,
}
