"""The embedded engine. No other package knows whether it or a server is in use."""

from clickgate.engine.control import (
    describe,
    explain_silence,
    is_embedded,
    running_server,
    server,
    stop,
)
from clickgate.engine.files import READER

__all__ = ["READER", "describe", "explain_silence", "is_embedded", "running_server", "server", "stop"]
