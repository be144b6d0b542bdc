"""Runs the command in a process forked from one that has imported its libraries, to save seconds."""

import hashlib
import marshal
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_LIBRARIES = (
    "dbt.cli.main dbt.adapters.clickhouse clickhouse_connect pyarrow.compute rich.progress typer"
)
_FORKS.set_forkserver_preload([*_LIBRARIES.split(), __name__, "tests.support.preloaded"])


@cache
def _cache_folder():
    """For all the commands of this process, whatever their home."""
    return tempfile.TemporaryDirectory(prefix="clickgate-tests-")


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, environment):
        self._folder = tempfile.TemporaryDirectory()
        self._outputs = [Path(self._folder.name, name) for name in ("stdout", "stderr")]
        for output in self._outputs:
            output.touch()
        given = (arguments, environment, self._outputs, Path(_cache_folder().name))
        self._process = _FORKS.Process(target=_main, args=given)
        self._process.start()
        self.returncode = None

    def send_signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self._process.pid, number)

    def poll(self):
        return self._process.exitcode

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self):
        self._process.join()
        self.returncode = self._process.exitcode
        with self._folder:
            return tuple(output.read_text() for output in self._outputs)


def _main(arguments, environment, outputs, cache_folder):
    for descriptor, output in enumerate(outputs, start=1):
        os.dup2(os.open(output, os.O_WRONLY), descriptor)
    os.environ.clear()
    # No test reads dbt's artifacts from these runs.
    os.environ.update({"DBT_WRITE_JSON": "false"} | environment)
    sys.argv = ["clickgate", *arguments]

    os.execve = _run_here
    # Each statement's debug event is built before dbt finds that no log wants it.
    from dbt.adapters.events.logging import AdapterLogger

    AdapterLogger.debug = lambda *_: None
    _keep_compiled_templates(cache_folder)
    _keep_parsed_projects(cache_folder)

    from clickgate.cli import main

    main()


def _keep_compiled_templates(folder):
    """dbt compiles the same macros in every process, which Jinja's own cache leaves to strings."""
    from dbt_common.clients.jinja import MacroFuzzEnvironment

    compile_anew = MacroFuzzEnvironment.compile

    def compile_once(environment, source, *arguments, **options):
        if arguments or options or not isinstance(source, str):
            return compile_anew(environment, source, *arguments, **options)
        key = f"{type(environment).__name__} {source}"
        file = folder / hashlib.sha256(key.encode()).hexdigest()
        if not file.exists():
            draft = tempfile.NamedTemporaryFile(dir=folder, delete=False)  # noqa: SIM115
            with draft:
                marshal.dump(compile_anew(environment, source), draft)
            Path(draft.name).replace(file)
        return marshal.loads(file.read_bytes())

    MacroFuzzEnvironment.compile = compile_once


def _keep_parsed_projects(folder):
    """dbt keeps one parse in each home, and drops it for other vars, settings or another port.

    This hands it the last one with the same vars and settings. dbt still looks for changed files.
    """
    from dbt.adapters.clickhouse.credentials import ClickHouseCredentials
    from dbt.constants import PARTIAL_PARSE_FILE_NAME
    from dbt.parser.manifest import ManifestLoader

    keys = ClickHouseCredentials._connection_keys
    read = ManifestLoader.read_manifest_for_partial_parse
    write = ManifestLoader.write_manifest_for_partial_parse

    def files(loader):
        key = hashlib.sha256(repr(loader.manifest.state_check).encode()).hexdigest()
        return folder / key, Path(loader.root_project.project_target_path, PARTIAL_PARSE_FILE_NAME)

    def copy(source, target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target.with_suffix(f".{os.getpid()}")).replace(target)

    def read_kept(loader):
        kept, own = files(loader)
        if kept.exists():
            copy(kept, own)
        return read(loader)

    def write_and_keep(loader):
        write(loader)
        copy(*reversed(files(loader)))

    # No model reads the server's address.
    ClickHouseCredentials._connection_keys = lambda own: sorted(set(keys(own)) - {"host", "port"})
    ManifestLoader.read_manifest_for_partial_parse = read_kept
    ManifestLoader.write_manifest_for_partial_parse = write_and_keep


def _run_here(_python, command, environment):
    """`clickgate dbt` hands over to `python -c SCRIPT …`, which would import dbt again."""
    os.environ.update(environment)
    sys.argv = ["-c", *command[3:]]
    exec(command[2])
