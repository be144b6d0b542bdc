"""Where to load from, and which of the files there are meant."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pathspec import GitIgnoreSpec

from clickgate.common.errors import Refused


@dataclass(frozen=True)
class Place:
    # A file, folder, glob or URL.
    path: str
    # Patterns for what is below the path's fixed folders. With no `include`, all that looks like data.
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    # A feed may have no file yet, and a day of it no folder.
    feed: str = ""
    # Of a day's path, the glob for any day. Patterns are then from there, so that a backfill reads them alike.
    any_day: str = ""


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """As in .gitignore: a bare name fits at any depth, and a folder stands for all that is in it."""
    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        raise Refused(f"{', '.join(patterns)}: not a pattern for files ({error}).") from error
