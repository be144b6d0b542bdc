slice_name: 'Retention: share of new users who came back (the filters pick the first visit; N/A until that week is over)'
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [cohort_week]
  metrics: [New users, 1 week later, 2 weeks later, 3 weeks later, 4 weeks later, 6 weeks later, 8 weeks later, 12 weeks
      later]
  timeseries_limit_metric: {expressionType: SQL, sqlExpression: min(date), label: Order}
  order_desc: false
  row_limit: 10000
  show_cell_bars: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d'
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 467670bf-bc84-56ca-9deb-b3ce21c07d7a
version: 1.0.0
dataset_uuid: 6cdf1486-7d16-5574-94d8-34f062261e53
