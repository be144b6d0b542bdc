"""Builds and publishes the marts, and tells how that went."""
