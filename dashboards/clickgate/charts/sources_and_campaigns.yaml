slice_name: Sources and campaigns
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [source, medium, campaign]
  metrics: [Sessions, Bounce rate, Conversions, Conversion rate, Revenue]
  timeseries_limit_metric: Sessions
  order_desc: true
  row_limit: 100
  show_cell_bars: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 420d97e8-9f4c-59a4-9433-dee13e973699
version: 1.0.0
dataset_uuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83
