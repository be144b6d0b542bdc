"""What the environment says about where things are."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from clickgate.common.errors import Refused

STREAMS = ("browser", "location", "device", "geo")
# The stream of what `load --as` lands: orders, customers and so on.
TABLES = "table"
ALL_STREAMS = (*STREAMS, TABLES)
# The Airflow pool of every task that works on ClickHouse.
CLICKHOUSE_POOL = "clickhouse"

_BOOLEANS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Server:
    """A ClickHouse HTTP endpoint."""

    host: str
    port: int
    user: str = "default"
    password: str = field(default="", repr=False)
    secure: bool = False
    # For users' own tools. Clickgate does not connect to it.
    native_port: int | None = None

    def __str__(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.host}:{self.port}"

    def as_environment(self) -> dict[str, str]:
        return {
            "CLICKHOUSE_HOST": self.host,
            "CLICKHOUSE_PORT": str(self.port),
            "CLICKHOUSE_NATIVE_PORT": str(self.native_port or (9440 if self.secure else 9000)),
            "CLICKHOUSE_USER": self.user,
            "CLICKHOUSE_PASSWORD": self.password,
            "CLICKHOUSE_SECURE": str(self.secure).lower(),
        }


@contextmanager
def environment(**values: str) -> Iterator[None]:
    """For the dbt runs within the block."""
    before = {name: os.environ.get(name, "") for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        os.environ.update(before)


def home() -> Path:
    return Path(os.environ.get("CLICKGATE_HOME") or ".clickgate").expanduser().resolve()


def database(layer: str) -> str:
    """The layer's database name, safe to put in SQL unquoted."""
    prefix = os.environ.get("CLICKGATE_DB_PREFIX", "")
    if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)?", prefix):
        raise Refused(
            f"CLICKGATE_DB_PREFIX is {prefix!r}. Use letters, digits and underscores, "
            "and do not start with a digit."
        )
    return prefix + layer


def sample_marker() -> Path:
    """A file that says that this warehouse, of those in the home, holds the sample shop."""
    return home() / f"{database('stg')}.sample"


def on_cluster() -> str:
    """What follows a name in CREATE and DROP. Replicated tables copy all other changes."""
    cluster = os.environ.get("CLICKHOUSE_CLUSTER", "")
    if not re.fullmatch(r"[\w{}.-]*", cluster):
        raise Refused(f"CLICKHOUSE_CLUSTER is {cluster!r}, which is not a cluster's name.")
    return f' on cluster "{cluster}"' if cluster else ""


def target() -> str:
    return os.environ.get("CLICKGATE_TARGET") or ("cluster" if on_cluster() else "server")


def is_dev(target: str) -> bool:
    return target.startswith("dev")


def server_from_environment() -> Server | None:
    host = os.environ.get("CLICKHOUSE_HOST")
    is_cloud = target() == "cloud"
    if not host:
        if is_cloud:
            raise Refused("CLICKGATE_TARGET is cloud. Set CLICKHOUSE_HOST to the service's host.")
        return None
    if "/" in host or "@" in host:
        raise Refused(
            "CLICKHOUSE_HOST takes a host name, not a URL. "
            "Set CLICKHOUSE_PORT, _USER, _PASSWORD and _SECURE for the rest."
        )
    secure_text = "true" if is_cloud else os.environ.get("CLICKHOUSE_SECURE") or "false"
    secure = _BOOLEANS.get(secure_text.lower())
    if secure is None:
        raise Refused(f"CLICKHOUSE_SECURE is {secure_text!r}. Use true or false.")
    return Server(
        host=host,
        port=_port("CLICKHOUSE_PORT") or (8443 if secure else 8123),
        user=os.environ.get("CLICKHOUSE_USER") or "default",
        password=os.environ.get("CLICKHOUSE_PASSWORD", ""),
        secure=secure,
        native_port=_port("CLICKHOUSE_NATIVE_PORT"),
    )


def _port(name: str) -> int | None:
    port = os.environ.get(name)
    if port and not (port.isdecimal() and 0 < int(port) < 65536):
        raise Refused(f"{name} is {port!r}. Use a number from 1 to 65535.")
    return int(port) if port else None


def reader_of(server: Server) -> Server:
    """Without a password for a reader, the server's user is taken to be one."""
    if password := os.environ.get("CLICKHOUSE_READER_PASSWORD"):
        user = os.environ.get("CLICKHOUSE_READER_USER") or "reader"
        return replace(server, user=user, password=password)
    return server
