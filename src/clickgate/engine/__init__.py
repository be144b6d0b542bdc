"""The embedded engine. No other package knows whether it or a server is in use."""

from clickgate.engine.control import describe, server, stop

__all__ = ["describe", "server", "stop"]
