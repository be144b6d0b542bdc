"""Seeded sample traffic of a small web shop."""

from clickgate.generate.world import World, continue_world, create_world, plan_world

__all__ = ["World", "continue_world", "create_world", "plan_world"]
