slice_name: Money by channel (no spend if a site, country, device or goal is chosen)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [channel]
  metrics: [Orders, Revenue, Refunds, Net revenue, Spend, Return on spend]
  timeseries_limit_metric: Revenue
  order_desc: true
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  show_totals: true
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 051ea797-43f8-5cf5-b1ed-9e6c441d1923
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
