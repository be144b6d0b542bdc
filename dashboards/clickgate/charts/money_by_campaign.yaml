slice_name: Money by campaign (up to 50,000 rows; no spend if a site, country, device or goal is chosen)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [channel, source, campaign]
  metrics: [Orders, Revenue, Refunds, Net revenue, Spend, Return on spend]
  timeseries_limit_metric: Revenue
  order_desc: true
  row_limit: 50000
  show_cell_bars: false
  allow_render_html: false
  page_length: 100
  include_search: true
  show_totals: false
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 93c8e891-32f3-5e8c-8139-840be699809e
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
