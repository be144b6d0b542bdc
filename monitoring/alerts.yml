# Prometheus rules for `clickgate metrics`. docs/monitoring.md says what to do about each.
groups:
  - name: clickgate
    rules:
      - alert: ClickgateDown
        expr: clickgate_up == 0 or absent(clickgate_up)
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "ClickHouse does not answer, or its status is not being collected." }
      - alert: ClickgateMetricsAbsent
        # At once, since every rule below is blind meanwhile. ClickgateDown follows if it lasts.
        expr: up{job="clickgate"} == 0
        labels: { severity: warning }
        annotations: { summary: "No metrics come from {{ $labels.instance }}. Is clickgate metrics running?" }
      - alert: ClickgateMetricsStale
        # node_exporter goes on serving the file of a timer that has died.
        expr: time() - clickgate_collected_timestamp_seconds > 30 * 60
        labels: { severity: critical }
        annotations: { summary: "The metrics are over 30 minutes old. Is their timer running?" }
      - alert: ClickgateGateRed
        expr: clickgate_check_broken{mode="gate"} == 1
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.check }} holds the marts back. Run clickgate status." }
      - alert: ClickgateCheckBroken
        expr: clickgate_check_broken{mode="measure"} == 1
        for: 1h
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.check }} has been past its threshold, or not computable, for an hour." }
      - alert: ClickgateRunFailed
        expr: clickgate_run_failed == 1
        # Time for a retry to make it good.
        for: 20m
        labels: { severity: warning }
        annotations: { summary: "A run has failed or died, and no build has passed since. Run clickgate status." }
      - alert: ClickgatePublishingHeld
        expr: clickgate_publishing_held == 1
        for: 1h
        labels: { severity: warning }
        annotations: { summary: "Builds publish nothing since a rollback. clickgate publish ends that." }
      - alert: ClickgateMartsStale
        expr: clickgate_marts_age_seconds > 2 * 3600
        labels: { severity: critical }
        annotations: { summary: "The marts are over two hours old." }
      - alert: ClickgateFeedOverdue
        expr: clickgate_feed_overdue == 1
        # A new feed is overdue until its first load.
        for: 1h
        labels: { severity: warning }
        annotations: { summary: "The feed {{ $labels.feed }} brings no new files. Run clickgate status." }
      - alert: ClickgateBacklogGrowing
        # On a busy stream some lines always wait, but each build makes the number fall.
        expr: clickgate_unprocessed_rows > 0 and resets(clickgate_unprocessed_rows[1h]) == 0
        for: 1h
        labels: { severity: warning }
        annotations: { summary: "No build has read the {{ $labels.stream }} stream for an hour." }
      - alert: ClickgateKafkaFault
        expr: clickgate_kafka_fault == 1
        # One error of a consumer shows for five minutes.
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Reading {{ $labels.topic }} has a fault at the {{ $labels.cause }}. Run clickgate status." }
      - alert: ClickgateKafkaLagGrowing
        # Not a steady lag, which a tombstone at a partition's end leaves.
        expr: delta(clickgate_kafka_lag_messages[30m]) > 0 and resets(clickgate_kafka_lag_messages[30m]) == 0
        for: 30m
        labels: { severity: warning }
        annotations: { summary: "The lag of {{ $labels.topic }} has only grown for half an hour." }
