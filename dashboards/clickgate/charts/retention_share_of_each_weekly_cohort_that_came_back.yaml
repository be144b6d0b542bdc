slice_name: 'Retention: share of each weekly cohort that came back'
viz_type: pivot_table_v2
params:
  viz_type: pivot_table_v2
  groupbyRows: [cohort]
  groupbyColumns: [week_number]
  metrics: [Share of cohort]
  metricsLayout: COLUMNS
  aggregateFunction: Maximum
  valueFormat: .1%
  rowOrder: key_a_to_z
  colOrder: key_a_to_z
  row_limit: 10000
  adhoc_filters:
  - {clause: WHERE, subject: cohort_week, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 467670bf-bc84-56ca-9deb-b3ce21c07d7a
version: 1.0.0
dataset_uuid: 94f95206-a3a4-59e6-9a21-76d64cecde03
