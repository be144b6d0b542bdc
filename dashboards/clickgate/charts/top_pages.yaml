slice_name: Top pages (up to 10,000 rows)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [page_url_path]
  metrics: [Views, Entries, Exits]
  timeseries_limit_metric: Views
  order_desc: true
  row_limit: 10000
  show_cell_bars: false
  allow_render_html: false
  page_length: 100
  include_search: true
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 21a56baa-739a-5c42-ae2a-b2c3ed62ceee
version: 1.0.0
dataset_uuid: d7aee03c-762e-58ac-b561-fa47d81968a5
