FROM apache/superset:6.1.0
USER root
# The image comes with no database drivers.
RUN . /app/.venv/bin/activate && uv pip install --no-cache --exclude-newer 2026-05-31 clickhouse-connect
USER superset
