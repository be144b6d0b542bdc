# For docker-compose.yml. Elsewhere, the target is the address that `clickgate metrics` prints.
global:
  scrape_interval: 1m
  # Telling a dead build from a slow one takes ten seconds, and a silent broker eight.
  scrape_timeout: 30s
  evaluation_interval: 1m

rule_files: [alerts.yml]

scrape_configs:
  # ClickgateMetricsAbsent goes by this name.
  - job_name: clickgate
    static_configs:
      - targets: ["metrics:9786"]
