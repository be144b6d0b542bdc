slice_name: Tracked orders against the books (ignores all filters but the dates)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [date]
  metrics: [In the books, 'Of those, tracked', Share tracked, 'Tracked, not in the books', Revenue in the books, 'Of that,
      not tracked']
  timeseries_limit_metric: {expressionType: SQL, sqlExpression: min(date), label: Order}
  order_desc: true
  row_limit: 10000
  show_cell_bars: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d'
  page_length: 100
  show_totals: true
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: d4e59d58-c9f0-5f8c-a88a-1d2b77e3b6ab
version: 1.0.0
dataset_uuid: e593cbe3-4ba5-5fe1-88a8-9baa579c6d76
