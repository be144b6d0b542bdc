slice_name: Next page (up to 10,000 rows)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [from_page, to_page]
  metrics: [Transitions]
  timeseries_limit_metric: Transitions
  order_desc: true
  row_limit: 10000
  show_cell_bars: false
  allow_render_html: false
  page_length: 100
  include_search: true
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: f5bffc8e-a983-5bf3-8408-ae5386c318dc
version: 1.0.0
dataset_uuid: b8abbfa7-5a1a-51b6-b89e-41d9c8bac246
