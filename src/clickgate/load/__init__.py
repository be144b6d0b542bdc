"""Lands event files in STG."""

from clickgate.load.loader import LoadReport, load

__all__ = ["LoadReport", "load"]
