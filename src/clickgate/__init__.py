"""Clickgate: a clickstream warehouse whose marts only show data that passed the checks."""

from clickgate.common import released_names

released_names.install()
