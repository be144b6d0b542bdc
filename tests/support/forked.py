"""Runs the command in a process forked from one that has imported its libraries, to save seconds."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_LIBRARIES = (
    "dbt.cli.main dbt.adapters.clickhouse clickhouse_connect pyarrow.compute rich.progress typer"
)
_FORKS.set_forkserver_preload([*_LIBRARIES.split(), __name__])


def run_forked(arguments, environment):
    """The exit code, stdout and stderr."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _FORKS.Process(target=_main, args=(arguments, environment, outputs))
        process.start()
        process.join()
        return process.exitcode, *(output.read_text() for output in outputs)


def _main(arguments, environment, outputs):
    for descriptor, output in enumerate(outputs, start=1):
        os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT), descriptor)
    os.environ.clear()
    # No test reads dbt's artifacts from these runs.
    os.environ.update({"DBT_WRITE_JSON": "false"} | environment)
    sys.argv = ["clickgate", *arguments]

    os.execve = _run_here

    from clickgate.cli import main

    main()


def _run_here(_python, command, environment):
    """`clickgate dbt` hands over to `python -c SCRIPT …`, which would import dbt again."""
    os.environ.update(environment)
    sys.argv = ["-c", *command[3:]]
    exec(command[2])
