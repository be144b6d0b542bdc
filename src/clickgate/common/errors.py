"""Failures that are reported as one message and an exit code, with no traceback."""


class ClickgateError(Exception):
    exit_code = 3


class GateRed(ClickgateError):
    exit_code = 1


class Refused(ClickgateError):
    """Wrong usage, or input that Clickgate will not take."""

    exit_code = 2
