"""Results go to stdout and everything else to stderr. Neither reads markup in users' text."""

from rich.console import Console

results = Console(markup=False, highlight=False, emoji=False)
messages = Console(stderr=True, markup=False, highlight=False, emoji=False)

_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if code != 10}


def printable(value: object) -> str:
    """Spell out control characters, so that data cannot drive the terminal."""
    return str(value).translate(_CONTROLS)


def say(message: str, style: str | None = None) -> None:
    messages.print(printable(message), style=style, soft_wrap=True)
