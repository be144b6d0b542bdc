"""Seeded sample traffic of a small web shop."""

from clickgate.generate.world import DEFAULT_START, World, continue_world, create_world

__all__ = ["DEFAULT_START", "World", "continue_world", "create_world"]
