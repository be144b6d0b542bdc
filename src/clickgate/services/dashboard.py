"""Apache Superset in an environment of its own, with the project's dashboards imported."""

import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from clickgate import project
from clickgate.common import settings
from clickgate.common.errors import ClickgateError
from clickgate.common.settings import Server
from clickgate.common.terminal import say
from clickgate.project.upgrade import FIRST_ORIGINALS
from clickgate.services import private_json, remembered_port, serve

# Superset does not start with the dependency versions that came after this date.
RESOLVED_AS_OF = "2026-05-31"


def start(server: Server) -> None:
    project.require_format()
    home, files = settings.home() / "superset", project.root() / "dashboards"
    login = private_json(home / "login.json", lambda: {"admin": secrets.token_urlsafe(16)})
    keys = private_json(home / "keys.json", lambda: {"secret_key": secrets.token_hex(32)})
    port = remembered_port(home)
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env = inherited | server.as_environment()
    env |= {
        "SUPERSET_HOME": str(home),
        "SUPERSET_CONFIG_PATH": str(files / "superset_config.py"),
        "SUPERSET_SECRET_KEY": keys["secret_key"],
        "SUPERSET_ADMIN_PASSWORD": login["admin"],
    }
    with FileLock(home / "set-up.lock"):
        python = _install(Path(os.environ.get("CLICKGATE_SUPERSET_ENV") or home / "env"), files)
        say("Importing the dashboards.")
        set_up = [python, "-m", "in_superset", str(files / "clickgate"), str(FIRST_ORIGINALS)]
        if notes := _run(set_up, env | {"PYTHONPATH": str(Path(__file__).parent)}):
            say(notes)
    gunicorn = [
        python,
        "-m",
        "gunicorn",
        f"--bind=127.0.0.1:{port}",
        "--threads=8",
        "--timeout=300",
    ]
    serve(
        {"superset": [*gunicorn, "superset.app:create_app()"]},
        env,
        home,
        port=port,
        health_path="/health",
        url=f"http://127.0.0.1:{port}/superset/dashboard/clickgate/",
        advice=f"Log in as admin. The first password is in {home / 'login.json'}. Ctrl-C stops Superset.",
    )


def _install(folder: Path, files: Path) -> str:
    python, installed = str(folder.absolute() / "bin" / "python"), folder / "installed.txt"
    requirements = files / "requirements.txt"
    if installed.exists() and installed.read_bytes() == requirements.read_bytes():
        return python
    uv = shutil.which("uv")
    if not uv:
        raise ClickgateError(
            "Superset is installed with uv, which is not on the PATH: pip install uv"
        )
    say(f"Installing Superset in {folder}. This happens once.")
    _run([uv, "venv", "--no-project", "--allow-existing", "--python", sys.executable, str(folder)])
    install = [uv, "pip", "install", "--python", python, "--exclude-newer", RESOLVED_AS_OF]
    _run([*install, "--compile-bytecode", "--requirement", str(requirements)])
    shutil.copy(requirements, installed)
    return python


def _run(command: list[str], env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        raise ClickgateError(f"Superset could not be set up:\n{done.stdout or done.stderr[-3000:]}")
    return done.stdout.strip()
