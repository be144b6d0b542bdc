slice_name: Top products (of tracked orders; ignores the model; up to 50,000 rows)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [product_id]
  metrics: [Quantity, Revenue]
  timeseries_limit_metric: Revenue
  order_desc: true
  row_limit: 50000
  show_cell_bars: false
  allow_render_html: false
  page_length: 100
  include_search: true
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 6b4724a7-e105-5842-8942-86e5d64c9434
version: 1.0.0
dataset_uuid: aa74291a-eaa5-5315-9dba-211dbf40dd01
