"""Run in Superset's environment, which has no Clickgate: `python -m in_superset FILES FIRST_FILES`."""
