slice_name: Sources and campaigns (up to 50,000 rows)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [source, medium, campaign]
  metrics: [Sessions, Bounce rate, Conversions, Conversion rate, Revenue]
  timeseries_limit_metric: Sessions
  order_desc: true
  row_limit: 50000
  show_cell_bars: false
  allow_render_html: false
  page_length: 100
  include_search: true
  show_totals: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 420d97e8-9f4c-59a4-9433-dee13e973699
version: 1.0.0
dataset_uuid: 3ec5b50b-f196-5e82-80d4-9dc5698f17a3
