import gzip
import io
import signal
import zipfile

import pytest
from backports import zstd

from clickgate.load.loader import load
from tests.support.tripwire import Tripwire
from tests.support.warehouse import Warehouse

pytestmark = pytest.mark.any_server

LINES = [f'{{"click_id": "{n}"}}' for n in range(3)]
CLEAN = "".join(f"{line}\n" for line in LINES).encode()
# Several blocks, so that lines have been sent by the time that the damage shows.
LARGE = b"".join(b'{"n": %d, "pad": "%s"}\n' % (n, b"x" * 1000) for n in range(60_000))


def zipped(content, name="part.jsonl"):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr(name, content)
        writer.writestr(f"__MACOSX/._{name}", b"\0\5")
    return archive.getvalue()


@pytest.fixture
def put(warehouse, tmp_path):
    def write_and_load(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        return load(warehouse.client, [tmp_path])

    return write_and_load


def landed(warehouse, column="raw"):
    query = f"select {column} from stg.geo_raw order by landed_at, origin_position"
    return [value for (value,) in warehouse.rows(query)]


SAVED_AS = {
    "bom": ("geo_events.jsonl", b"\xef\xbb\xbf" + CLEAN),
    "crlf": ("geo_events.jsonl", CLEAN.replace(b"\n", b"\r\n")),
    "blank lines": ("geo_events.jsonl", b"\n" * 200 + CLEAN.replace(b"\n", b"\n \t\r\n")),
    "no last newline": ("geo_events.jsonl", CLEAN.rstrip()),
    "ndjson": ("geo_events-2022.NDJSON", CLEAN),
    "gzip in two members": (
        "geo_events.jsonl.gz",
        gzip.compress(CLEAN[:9]) + gzip.compress(CLEAN[9:]),
    ),
    "zstd": ("geo_events.jsonl.zst", zstd.compress(CLEAN)),
    "zip in folders": ("year=2022/month=11/hour=20/geo_events.jsonl.zip", zipped(CLEAN)),
    "zip of an export": ("export/geo_events.zip", zipped(CLEAN, "out/geo_events.jsonl")),
    "odd path": ("it's {a} *%s/geo_events.jsonl", CLEAN),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_lands_as_the_clean_one(warehouse, put, way):
    report = put(dict([SAVED_AS[way]]) | {"README.md": b"# Export"})

    assert (report.refusals, landed(warehouse)) == ([], LINES)


def test_lines_keep_their_bytes_file_and_number(warehouse, put, tmp_path):
    put({"geo_events.jsonl": b'{"a": 1}\n\n\xff broken \n'})

    assert landed(warehouse, "(hex(raw), origin, origin_position)") == [
        (b'{"a": 1}'.hex().upper(), str(tmp_path / "geo_events.jsonl"), 1),
        (b"\xff broken ".hex().upper(), str(tmp_path / "geo_events.jsonl"), 3),
    ]


def test_the_same_content_adds_nothing_under_any_name(warehouse, put):
    put({"a/geo_events.jsonl": CLEAN, "b/geo_events.jsonl": CLEAN})
    report = put({"c/geo_events_copy.jsonl.gz": gzip.compress(CLEAN)})

    assert (report.files_with_nothing_new, landed(warehouse)) == (3, LINES)


def test_a_file_that_grew_adds_only_its_new_lines(warehouse, put):
    put({"geo_events.jsonl": LARGE})
    put({"geo_events.jsonl": LARGE + CLEAN})

    assert landed(warehouse, "origin_position") == list(range(1, 60_004))


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_log_that_is_loaded_while_it_is_written_lands_each_whole_line_once(
    warehouse, put, ending
):
    log = CLEAN.replace(b"\n", ending)
    line = len(log) // 3
    sizes = [line - len(ending), line + 5, line + 9, 2 * line - len(ending), 2 * line - 1, len(log)]
    # With LF, a whole first line would be a place to go on from even if no cut line were known.
    for size in sizes[ending == b"\n" :]:
        assert put({"geo_events.jsonl": log[:size]}).refusals == []

    assert landed(warehouse, "(origin_position, raw)") == [
        (1, LINES[0]),
        *((2, LINES[1][:end]) for end in (5, 9, None)),
        (3, LINES[2]),
    ]


def test_an_older_copy_of_a_log_adds_no_line_again(warehouse, put):
    two_lines = CLEAN[: len(CLEAN) * 2 // 3]
    put({"a/geo_events.jsonl": CLEAN, "b/geo_events.jsonl": two_lines})
    report = put({"c/geo_events.jsonl": two_lines[:-5]})
    assert (report.files_with_nothing_new, landed(warehouse)) == (3, LINES)

    put({"a/geo_events.jsonl": CLEAN.replace(b"1", b"7")})
    put({"d/geo_events.jsonl": CLEAN.replace(b"1", b"7").replace(b'"2"', b"9")})
    assert landed(warehouse)[3:] == ['{"click_id": "7"}', LINES[2], '{"click_id": 9}']


def test_an_edit_that_is_taken_back_is_no_older_copy(warehouse, put):
    for content in (CLEAN + b"{}", CLEAN.replace(b"1", b"111") + CLEAN, CLEAN + CLEAN):
        put({"geo_events.jsonl": content})

    assert landed(warehouse)[-6:] == LINES * 2


@pytest.mark.parametrize("edit", [(b"2", b"7"), (b'"1"', b"1")], ids=["as long", "shorter"])
def test_a_file_that_was_edited_lands_again(warehouse, put, edit):
    put({"geo_events.jsonl": CLEAN})
    put({"geo_events.jsonl": CLEAN.replace(*edit)})

    assert landed(warehouse) == [*LINES, *CLEAN.replace(*edit).decode().splitlines()]


def test_later_hours_land_later(warehouse, put):
    put({f"hour={hour}/geo_events.jsonl": b'{"hour": %d}' % hour for hour in (10, 9)})

    assert landed(warehouse) == ['{"hour": 9}', '{"hour": 10}']


REFUSED = {
    "csv": ("geo_events.jsonl", b"a,b\n" * 100 + CLEAN, "no JSON object in its first 100 lines"),
    "unmarked utf-16": ("geo_events.jsonl", CLEAN.decode().encode("utf-16-le"), "must be UTF-8"),
    "pretty": ("geo_events.jsonl", b'{\n "a": 1\n}\n', "one whole JSON object on each line"),
    "cut gzip": ("geo_events.jsonl.gz", gzip.compress(LARGE, 1)[:-50], "damaged archive"),
    "cut zstd": ("geo_events.jsonl.zst", zstd.compress(LARGE)[:-50], "damaged archive"),
    "cut zip": ("geo_events.jsonl.zip", zipped(CLEAN)[:-30], "damaged archive"),
    "not gzip": ("geo_events.jsonl.gz", CLEAN, "damaged archive"),
    "unknown stream": ("mouse_events.jsonl", CLEAN, "unknown stream"),
    "unknown kind": ("geo_events.jsonl.rar", CLEAN, "unknown kind of file"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_refused_file_leaves_nothing_and_the_others_load(warehouse, put, fault):
    name, content, cause = REFUSED[fault]
    (refusal,) = put({f"bad/{name}": content, "good/geo_events.jsonl": CLEAN}).refusals

    assert f"bad/{name}" in refusal and cause in refusal
    assert (landed(warehouse), warehouse.scratch_tables()) == (LINES, [])


def test_a_refusal_exits_with_2(warehouse, tmp_path):
    assert "no event file" in warehouse.run("load", tmp_path, code=2).stderr
    assert "no such file" in warehouse.run("load", tmp_path / "gone", code=2).stderr


def test_an_endless_line_is_cut_and_its_neighbours_are_whole(warehouse, put):
    put({"geo_events.jsonl": CLEAN + b"x" * 40 * 2**20 + b"\n" + CLEAN})
    lengths = landed(warehouse, "length(raw)")

    assert lengths[:3] == lengths[4:] == [len(line) for line in LINES]
    assert 16 * 2**20 <= lengths[3] <= 18 * 2**20


def expire_load_lock(warehouse):
    """As the next load would, after a wait."""
    for claim in [table for table in warehouse.scratch_tables() if "lock" in table]:
        warehouse.client.command(f"drop table {claim}")


@pytest.mark.parametrize(
    "statement",
    ["ArrowStream", "insert into stg.loaded_files", "attach partition", "drop table"],
)
def test_a_killed_load_can_be_repeated(warehouse, tmp_path, statement):
    for stream in ("geo", "device"):
        (tmp_path / f"{stream}_events.jsonl").write_bytes(CLEAN)
    with Tripwire(warehouse.server) as wire:
        loading = warehouse.fork("load", tmp_path, **wire.environment)
        wire.arm(statement, loading.kill)
        loading.communicate()
        assert wire.tripped.is_set()
    if statement != "insert into stg.loaded_files":
        expire_load_lock(warehouse)
    warehouse.run("load", tmp_path)

    assert (landed(warehouse), warehouse.count("stg.device_raw")) == (LINES, 3)
    assert warehouse.scratch_tables() == []


@pytest.mark.parametrize("statement", ["create or replace", "insert into stg.loaded_files"])
def test_a_killed_load_of_a_table_can_be_repeated(warehouse, tmp_path, statement):
    (tmp_path / "a.csv").write_text("order_id,ordered_at,amount\n1,2025-03-04,5\n")
    command = ("load", tmp_path / "a.csv", "--as", "orders")
    with Tripwire(warehouse.server) as wire:
        loading = warehouse.fork(*command, **wire.environment)
        wire.arm(statement, loading.kill)
        loading.communicate()
        assert wire.tripped.is_set()
    expire_load_lock(warehouse)
    # What a killed load of format 1 may have left.
    warehouse.client.command("create table meta.landing_table_0 (cell String) order by cell")
    warehouse.run(*command)

    assert (warehouse.count("stg.record_raw"), warehouse.count("stg.table_raw")) == (1, 1)
    assert warehouse.scratch_tables() == []


@pytest.mark.parametrize("statement", ["ArrowStream", "insert into stg.loaded_files"])
@pytest.mark.parametrize("is_paused", [False, True])
def test_two_machines_land_a_file_once(warehouse, tmp_path, statement, is_paused):
    (tmp_path / "geo_events.jsonl").write_bytes(CLEAN)
    elsewhere = Warehouse(tmp_path / ".home", **warehouse.server.as_environment())
    second = []

    def load_meanwhile():
        if is_paused:
            first.send_signal(signal.SIGSTOP)
        second.append(elsewhere.start("load", tmp_path))
        second.append(second[0].stderr.readline())
        if is_paused:
            second[0].wait()
            first.send_signal(signal.SIGCONT)

    with Tripwire(warehouse.server) as wire:
        wire.arm(statement, load_meanwhile)
        first = warehouse.fork("load", tmp_path, **wire.environment)
        told = first.communicate()[1]
        second[0].communicate()

    assert (landed(warehouse), warehouse.count("stg.loaded_files")) == (LINES, 1)
    assert "Waiting for another load" in second[1]
    assert ("another has taken its lock" in told) == is_paused
