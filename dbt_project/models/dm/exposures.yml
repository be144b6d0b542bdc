exposures:
  - name: clickgate_dashboard
    label: Clickgate dashboard
    type: dashboard
    description: Overview, acquisition, behaviour and data quality. `clickgate dashboard` starts it.
    owner: { name: Clickgate }
    depends_on:
      - ref('sessions')
      - ref('utm_effectiveness')
      - ref('attribution')
      - ref('funnel')
      - ref('top_pages_daily')
      - ref('page_transitions')
      - ref('retention')
      - ref('users')
      - ref('dq_summary')
      - source('dq', 'release')
      - source('dq', 'check_results')
