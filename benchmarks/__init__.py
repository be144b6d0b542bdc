"""Generates traffic and prints the figures of docs/benchmarks.md: uv run python -m benchmarks"""
