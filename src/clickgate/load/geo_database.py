"""Reads a MaxMind-format database as rows of address ranges."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

import maxminddb

from clickgate.common.errors import Refused

COLUMNS = ["start_ip", "end_ip", "country", "region"]


def ranges_in(origin: str, blocks: Iterable[bytes]) -> Iterator[tuple[int, list[str]]]:
    """Numbered, with neighbours of the same place joined. A network with no country is no range."""
    # The reader seeks, which an archive cannot.
    with tempfile.NamedTemporaryFile() as file:
        file.writelines(blocks)
        file.flush()
        try:
            with maxminddb.open_database(file.name) as networks:
                for number, (first, last, place) in enumerate(_joined(networks), 1):
                    yield number, [str(first), str(last), *place]
        except (maxminddb.InvalidDatabaseError, ValueError) as error:
            raise Refused(f"{origin}: not a whole MaxMind-format database.") from error


def _joined(networks: Iterable[Any]) -> Iterator[list[Any]]:
    run: list[Any] = []
    for network, record in networks:
        place = _place(record)
        if run and place == run[2] and int(network[0]) == int(run[1]) + 1:
            run[1] = network[-1]
        elif place[0]:
            yield from [run] * bool(run)
            run = [network[0], network[-1], place]
    yield from [run] * bool(run)


def _place(record: Any) -> tuple[str, str]:
    """MaxMind and DB-IP nest the country. IPinfo and others have its code at the top."""
    country = record.get("country_code") or record.get("country") or ""
    region = (record.get("subdivisions") or [{}])[0].get("names", {}).get("en", "")
    return country.get("iso_code", "") if isinstance(country, dict) else country, region
