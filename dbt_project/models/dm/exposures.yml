exposures:
  - name: clickgate_dashboard
    label: Clickgate dashboard
    type: dashboard
    description: Overview, acquisition, money, behaviour and data quality. `clickgate dashboard` starts it.
    owner: { name: Clickgate }
    depends_on:
      - ref('sessions')
      - ref('daily_kpi')
      - ref('goal_conversions')
      - ref('credits')
      - ref('refund_credits')
      - ref('orders')
      - ref('ad_spend')
      - ref('funnel')
      - ref('funnel_sessions')
      - ref('retention')
      - ref('user_totals')
      - ref('users')
      - ref('dq_summary')
      - source('dq', 'release')
      - source('dq', 'check_results')
