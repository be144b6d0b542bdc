"""Turns flat records of any tracker into lines of the four streams."""
