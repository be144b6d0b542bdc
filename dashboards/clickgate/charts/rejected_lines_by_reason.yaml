slice_name: Rejected lines, by when they landed (ignores all filters but the dates)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [stream, error_reason]
  metrics: [Lines]
  timeseries_limit_metric: Lines
  order_desc: true
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters:
  - {clause: WHERE, subject: landed_date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: a2bd9e76-8060-583b-83fb-e10d6a7bf933
version: 1.0.0
dataset_uuid: ca337781-0fe0-5ffb-913e-be686a816f9b
