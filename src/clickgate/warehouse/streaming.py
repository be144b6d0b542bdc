"""A query's result, passed on as it comes."""

from collections.abc import Iterator

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError
from urllib3.exceptions import HTTPError

from clickgate.common.errors import Refused

# A query that fails after its first rows ends with this mark and the cause, in at most 16 KiB.
_FAILURE, _HELD_BACK = b"\r\n__exception__\r\n", 2**15


def stream_result(client: Client, query: str, output_format: str) -> Iterator[bytes]:
    held = b""
    try:
        # Not a FORMAT clause, which an INSERT or a query with its own would not take.
        answer = client.raw_stream(query, transport_settings={"X-ClickHouse-Format": output_format})
        for block in answer.stream(2**20):  # type: ignore[union-attr]
            held += block
            yield held[:-_HELD_BACK]
            held = held[-_HELD_BACK:]
    except OperationalError:
        raise
    except DatabaseError as error:
        raise Refused(str(error)) from error
    except HTTPError as error:
        if _FAILURE not in held:
            raise OperationalError(error) from error
        cause = held.split(_FAILURE)[1].decode(errors="replace").splitlines()[1:-1]
        raise Refused(
            "\n".join(["The query failed, so the output is not whole.", *cause])
        ) from error
    yield held
