"""Finds the server for a command that must never start one."""

from clickgate.common import settings
from clickgate.common.settings import Server
from clickgate.engine.control import describe, is_embedded
from clickgate.engine.files import LOOPBACK, EngineFiles


def running_server() -> Server | None:
    """The server that the environment names, else this home's engine if it runs."""
    if not is_embedded():
        return settings.server_from_environment()
    files = EngineFiles(settings.home())
    address = files.read_address() if describe()[0] else None
    return Server(LOOPBACK, address.port, password=files.password.read_text()) if address else None
