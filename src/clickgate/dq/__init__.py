"""Reads the record of checks, runs check groups, and accepts failing rows."""
