rule_files: [alerts.yml]
tests:
  - name: a healthy warehouse is quiet
    interval: 1m
    input_series:
      - { series: clickgate_up, values: 1x180 }
      - { series: 'clickgate_check_broken{check="orphan_events",mode="gate"}', values: 0x180 }
      - { series: clickgate_marts_age_seconds, values: 900x180 }
      - { series: 'clickgate_feed_overdue{feed="web"}', values: 0x180 }
      - { series: 'clickgate_unprocessed_rows{stream="geo"}', values: 1+1x44 1+1x44 1+1x44 1+1x44 }
      - { series: 'up{job="clickgate"}', values: 1x180 }
      - { series: clickgate_collected_timestamp_seconds, values: 0+60x180 }
      - { series: clickgate_run_failed, values: 0x159 1x20 }
      - { series: clickgate_publishing_held, values: 0x180 }
      - { series: 'clickgate_kafka_fault{topic="geo",cause="broker"}', values: 0x164 1x5 0x10 }
      - { series: 'clickgate_kafka_lag_messages{topic="geo"}', values: 1x180 }
      - { series: 'clickgate_kafka_lag_messages{topic="device"}', values: 0x129 5+5x19 5+5x19 5+5x10 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 170m, exp_samples: [] }

  - name: each rule fires on its own trouble
    interval: 1m
    input_series:
      - { series: clickgate_up, values: 0x180 }
      - { series: 'clickgate_check_broken{check="orphan_events",mode="gate"}', values: 1x180 }
      - { series: 'clickgate_check_broken{check="freshness_geo",mode="measure"}', values: 1x180 }
      - { series: clickgate_marts_age_seconds, values: 0+60x180 }
      - { series: 'clickgate_feed_overdue{feed="web"}', values: 1x180 }
      - { series: 'clickgate_unprocessed_rows{stream="geo"}', values: 1+1x180 }
      - { series: clickgate_collected_timestamp_seconds, values: 0x180 }
      - { series: clickgate_run_failed, values: 1x180 }
      - { series: clickgate_publishing_held, values: 1x180 }
      - { series: 'clickgate_kafka_fault{topic="geo",cause="broker"}', values: 1x180 }
      - { series: 'clickgate_kafka_lag_messages{topic="geo"}', values: 0+5x180 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 170m
        exp_samples:
          - { labels: '{alertname="ClickgateDown"}', value: 1 }
          - { labels: '{alertname="ClickgateGateRed"}', value: 1 }
          - { labels: '{alertname="ClickgateCheckBroken"}', value: 1 }
          - { labels: '{alertname="ClickgateMartsStale"}', value: 1 }
          - { labels: '{alertname="ClickgateFeedOverdue"}', value: 1 }
          - { labels: '{alertname="ClickgateBacklogGrowing"}', value: 1 }
          - { labels: '{alertname="ClickgateMetricsStale"}', value: 1 }
          - { labels: '{alertname="ClickgateRunFailed"}', value: 1 }
          - { labels: '{alertname="ClickgatePublishingHeld"}', value: 1 }
          - { labels: '{alertname="ClickgateKafkaFault"}', value: 1 }
          - { labels: '{alertname="ClickgateKafkaLagGrowing"}', value: 1 }
    alert_rule_test:
      - { alertname: ClickgateCheckBroken, eval_time: 30m, exp_alerts: [] }
      - { alertname: ClickgateFeedOverdue, eval_time: 30m, exp_alerts: [] }

  - name: a stopped exporter warns at once, and is critical after five minutes
    interval: 1m
    input_series:
      - { series: 'up{job="clickgate"}', values: 1x9 0x20 }
      - { series: clickgate_up, values: 1x9 stale }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="ClickgateMetricsAbsent"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="ClickgateMetricsAbsent"}', value: 1 }
          - { labels: '{alertname="ClickgateDown"}', value: 1 }
