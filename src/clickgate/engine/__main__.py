"""The engine's background process: ``python -m clickgate.engine HOME``.

chDB keeps ClickHouse's listeners open for as long as the script that starts them runs. The script
is held up, and let go on, by writing more than fits into a pipe that this process reads.
"""

import os
import re
import shutil
import signal
import socket
import sys
import tempfile
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from clickgate.common import settings
from clickgate.engine import native
from clickgate.engine.files import LOOPBACK, OWNER, READER, Address, EngineFiles

_SCRIPT = """
    select repeat(' ', 1000000) {into_pipe};
    system start listen http;
    system start listen tcp;
    select getServerPort('http_port'), getServerPort('tcp_port') {into_pipe};
    select repeat(' ', 1000000) {into_pipe};
    system stop listen queries all;
"""


def _if_free(port: int) -> str:
    """Keeping the last ports keeps exported settings valid across a restart."""
    with suppress(OSError), socket.create_server((LOOPBACK, port)):
        return str(port)
    return "0"


def _configure(files: EngineFiles) -> list[str]:
    """Gives the prefixes that the reader is granted. Users cannot change while the engine runs."""
    shipped, last = Path(__file__).parent, files.read_address() or Address(0, 0)
    (files.folder / "users.d").mkdir(exist_ok=True)
    for name in ("config.xml", "users.xml"):
        shutil.copy(shipped / name, files.folder)
    landed = [file.name.removesuffix("stg.sql") for file in files.data.glob("metadata/*stg.sql")]
    prefixes = sorted({"", settings.database(""), *filter(str.isidentifier, landed)})
    reader = re.sub(
        r"(.*GRANT SELECT.* ON )(.*\n)",
        lambda grant: "".join(grant[1] + prefix + grant[2] for prefix in prefixes),
        (shipped.parent / "warehouse" / "reader.xml").read_text(),
    )
    (files.folder / "users.d" / "reader.xml").write_text(reader)
    os.environ.update(
        CLICKHOUSE_PORT=_if_free(last.port),
        CLICKHOUSE_NATIVE_PORT=_if_free(last.native_port),
        CLICKHOUSE_PASSWORD=files.password(OWNER),
        CLICKHOUSE_READER_PASSWORD=files.password(READER),
        ENGINE_PID=str(os.getpid()),
        # chDB takes its time zone from here, not from config.xml.
        TZ="UTC",
    )
    return prefixes


def _mend(data: Path) -> None:
    # On a full disk chDB leaves a statement's file empty, and would then not start.
    for file in [*data.glob("metadata/*.sql"), *data.glob("store/*/*/*.*")]:
        if not file.stat().st_size:
            file.unlink()
    # In a home of format 1.4, only a link names the folder of the database `default`.
    link, declaration = data / "metadata/default", data / "metadata/default.sql"
    if not declaration.exists():
        link.parent.mkdir(parents=True, exist_ok=True)
        folder = link.readlink().name if link.is_symlink() else uuid.uuid4()
        declaration.write_text(f"ATTACH DATABASE _ UUID '{folder}' ENGINE = Atomic")


def serve(files: EngineFiles) -> None:
    files.running.acquire(timeout=5)
    # chDB reads config.xml from here. Without it, it would listen with no password.
    os.chdir(files.folder)
    prefixes = _configure(files)
    _mend(files.data)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    chdb, (reading, writing) = native.load(), os.pipe()

    def run_script() -> None:
        try:
            script = _SCRIPT.format(into_pipe=f"into outfile '/dev/fd/{writing}' append")
            chdb.query(script, "TSV", path=str(files.data))
        finally:
            os._exit(0)

    threading.Thread(target=run_script, daemon=True).start()
    with os.fdopen(reading, "rb") as pipe:
        pipe.peek()
        # In chDB the function file() ignores grants. Without a working folder it always fails.
        with tempfile.TemporaryDirectory() as nowhere:
            os.chdir(nowhere)
        pipe.readline()
        port, native_port = map(int, pipe.readline().split())
        files.write_address(Address(os.getpid(), port, native_port, prefixes))
        signal.sigwait([signal.SIGTERM])
        pipe.read()


if __name__ == "__main__":
    serve(EngineFiles(Path(sys.argv[1])))
