"""Clickgate: a clickstream warehouse whose marts only show data that passed the checks."""
