# Prometheus rules for the output of `clickgate status --format prometheus`.
groups:
  - name: clickgate
    rules:
      - alert: ClickgateDown
        expr: clickgate_up == 0 or absent(clickgate_up)
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "ClickHouse does not answer, or its status is not being collected." }
      - alert: ClickgateGateRed
        expr: clickgate_check_broken{mode="gate"} == 1
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.check }} holds the marts back. Run clickgate status." }
      - alert: ClickgateCheckBroken
        expr: clickgate_check_broken{mode="measure"} == 1
        for: 1h
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.check }} has been past its threshold for an hour." }
      - alert: ClickgateMartsStale
        expr: clickgate_marts_age_seconds > 2 * 3600
        labels: { severity: critical }
        annotations: { summary: "The marts are over two hours old." }
      - alert: ClickgateFeedOverdue
        expr: clickgate_feed_overdue == 1
        labels: { severity: warning }
        annotations: { summary: "The feed {{ $labels.feed }} brings no new files. Run clickgate status." }
      - alert: ClickgateBacklogGrowing
        # On a busy stream some lines always wait, but each build makes the number fall.
        expr: clickgate_unprocessed_rows > 0 and resets(clickgate_unprocessed_rows[1h]) == 0
        for: 1h
        labels: { severity: warning }
        annotations: { summary: "No build has read the {{ $labels.stream }} stream for an hour." }
