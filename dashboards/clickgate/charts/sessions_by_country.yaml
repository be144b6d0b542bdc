slice_name: Sessions by country
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [geo_country]
  metrics: [Sessions]
  timeseries_limit_metric: Sessions
  order_desc: true
  row_limit: 1000
  show_cell_bars: true
  allow_render_html: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 817915f8-dec0-5ed1-a040-0b5659f36312
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
