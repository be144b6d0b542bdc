slice_name: Goals met
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [goal]
  metrics: [Sessions]
  timeseries_limit_metric: Sessions
  order_desc: true
  row_limit: 1000
  show_cell_bars: true
  allow_render_html: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: b3724ff7-bcc8-5305-a309-3cbe9b385c98
version: 1.0.0
dataset_uuid: 22396123-8af8-5163-a904-f4123b2a5f1c
