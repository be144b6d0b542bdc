"""Removes a person from every table, and keeps them out."""
