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
    alert_rule_test:
      - { alertname: ClickgateCheckBroken, eval_time: 30m, exp_alerts: [] }
