slice_name: Rows per layer (ignores the filters)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [layer, table_name]
  metrics: [Rows, With errors]
  timeseries_limit_metric: Rows
  order_desc: true
  row_limit: 100
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters: []
uuid: 189ffe21-bd99-5f75-aa34-f15fb0bfb6db
version: 1.0.0
dataset_uuid: cb2a5a50-974d-52cd-8bc2-ddfa9e3ee400
