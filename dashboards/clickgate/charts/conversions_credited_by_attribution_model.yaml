slice_name: Conversions credited, by attribution model
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [channel]
  metrics: [First touch, Last touch, Last non-direct, Linear, Position based]
  timeseries_limit_metric: First touch
  order_desc: true
  row_limit: 100
  show_cell_bars: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 493d7305-e079-5d60-a09b-2b077ade7a27
version: 1.0.0
dataset_uuid: a67e3e59-6565-5a16-95e7-869be77c65dc
