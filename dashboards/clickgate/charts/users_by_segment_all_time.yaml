slice_name: Users by their present segment
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: segment
  metrics: [Users]
  groupby: []
  orientation: horizontal
  x_axis_sort: Users
  x_axis_sort_asc: true
  show_legend: false
  show_value: true
  y_axis_format: ',d'
  row_limit: 1000
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 05c800ab-09fd-54e4-adbe-da585c1e0fb5
version: 1.0.0
dataset_uuid: 3bd3ba10-f1ce-5da8-8afe-7ea9e4e7a930
