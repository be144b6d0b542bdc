slice_name: Sessions by country
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: geo_country
  metrics: [Sessions]
  groupby: []
  orientation: horizontal
  x_axis_sort: Sessions
  x_axis_sort_asc: true
  show_legend: false
  show_value: true
  y_axis_format: ',d'
  row_limit: 15
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 817915f8-dec0-5ed1-a040-0b5659f36312
version: 1.0.0
dataset_uuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83
