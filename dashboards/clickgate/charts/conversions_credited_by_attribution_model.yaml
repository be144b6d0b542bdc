slice_name: Conversions credited, by attribution model (the channel filter picks the channel that is credited; a goal that is only reported earns none)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [channel]
  metrics: [First touch, Last touch, Last non-direct, Linear, Position based]
  timeseries_limit_metric: First touch
  order_desc: true
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  show_totals: true
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 493d7305-e079-5d60-a09b-2b077ade7a27
version: 1.0.0
dataset_uuid: 1e0956d7-242a-5f6f-ad1f-218f503f44c5
