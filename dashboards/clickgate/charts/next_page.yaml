slice_name: Next page
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [from_page, to_page]
  metrics: [Transitions]
  timeseries_limit_metric: Transitions
  order_desc: true
  row_limit: 10000
  page_length: 100
  show_cell_bars: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: f5bffc8e-a983-5bf3-8408-ae5386c318dc
version: 1.0.0
dataset_uuid: 91388378-76ab-5e7d-87fd-10555107bb8d
