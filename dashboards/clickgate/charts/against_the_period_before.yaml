slice_name: Against the period before (finished days only; the last seven, unless dates are chosen)
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [period]
  metrics: [Users, 'Users, change', Sessions, 'Sessions, change', Bounce rate, 'Bounce rate, change', Conversions, 'Conversions,
      change', Conversion rate, 'Conversion rate, change', Revenue, 'Revenue, change']
  timeseries_limit_metric: {expressionType: SQL, sqlExpression: min(date), label: Order}
  order_desc: true
  row_limit: 100
  show_cell_bars: false
  allow_render_html: false
  column_config:
    period: {columnWidth: 110}
    Users, change: {customColumnName: Change}
    Sessions, change: {customColumnName: Change}
    Bounce rate, change: {customColumnName: Change}
    Conversions, change: {customColumnName: Change}
    Conversion rate, change: {customColumnName: Change}
    Revenue, change: {customColumnName: Change}
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: e364b662-e990-5edd-b3a6-023fd9cd9617
version: 1.0.0
dataset_uuid: cc720024-1a03-574b-826b-84ce79cf099d
