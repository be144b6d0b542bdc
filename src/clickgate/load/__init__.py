"""Lands event files in STG. `loader` is the way in, and is slow to import."""
