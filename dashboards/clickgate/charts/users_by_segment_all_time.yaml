slice_name: Users by segment, all time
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
  row_limit: 15
  adhoc_filters: []
uuid: 05c800ab-09fd-54e4-adbe-da585c1e0fb5
version: 1.0.0
dataset_uuid: 67377e44-8d1c-5d4d-87bc-f63c3878c5b3
