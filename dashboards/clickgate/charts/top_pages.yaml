slice_name: Top pages
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [page_url_path]
  metrics: [Views, Entries, Exits]
  timeseries_limit_metric: Views
  order_desc: true
  row_limit: 10000
  page_length: 100
  show_cell_bars: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 21a56baa-739a-5c42-ae2a-b2c3ed62ceee
version: 1.0.0
dataset_uuid: 1020a69e-eb9e-5c95-95f9-9be2b488fafc
