"""Tells an older, shorter copy of a log, whose lines would override every correction since."""

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.load.landing import Landing, time_literal
from clickgate.load.ledger import LoadedFile
from clickgate.load.sources import RECORDS


def drop_repeats(landing: Landing, file: LoadedFile, sent: list[LoadedFile]) -> int:
    """Take back what a copy has sent, and count the file's lines that are left.

    Each line of a copy is the latest to have landed under its number, from files with its first
    line. Only its last line may differ.
    """
    landing.flush()
    client, stg, scratch = landing.client, database("stg"), landing.scratch[file.stream]
    own = f"landed_at = {time_literal(file.landed_at)}"
    alike = [time_literal(f.landed_at) for f in sent if f.first_line_hash == file.first_line_hash]
    earlier = f"""(
        select * from {stg}.{file.stream}_raw where landed_at in (
            select landed_at from {stg}.loaded_files where first_line_hash = '{file.first_line_hash}'
        )
        union all select * from {scratch} where has([{", ".join(alike)}], landed_at)
    )"""
    line = "sipHash64(origin_position, raw)"
    latest = f"select argMax({line}, landed_at) from {earlier} group by origin_position"
    last, first_new = client.query(
        f"select max(origin_position), minOrNullIf(origin_position, {line} not in ({latest})) "
        f"from {scratch} where {own}"
    ).result_rows[0]
    if first_new not in (None, last):
        return file.lines

    ours, theirs = (
        client.raw_query(
            f"select argMax(raw, landed_at) from {rows} origin_position = {last}", fmt="RawBLOB"
        )
        for rows in (f"{scratch} where {own} and", f"{earlier} where")
    )
    is_edited = not theirs.startswith(ours)
    # A table's row is kept as JSON, so one that is cut in its last cell still ends like a whole one.
    if is_edited and file.stream == RECORDS and theirs.startswith(ours.removesuffix(b'"}')):
        raise Refused(
            f"{file.origin}: an older copy of a loaded file, whose line {last} seems cut short. "
            "Leave the copy out. If that line is a correction, load it in a file of its own."
        )
    client.command(
        f"alter table {scratch} delete where {own} and origin_position < {last + (not is_edited)}"
    )
    return int(is_edited)
