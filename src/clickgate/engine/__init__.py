"""The embedded engine. No other package knows whether it or a server is in use."""

from clickgate.engine.control import (
    describe,
    explain_silence,
    is_embedded,
    running_server,
    server,
    stop,
)

__all__ = ["describe", "explain_silence", "is_embedded", "running_server", "server", "stop"]
