slice_name: Conversion rate by channel
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: channel
  metrics: [Conversion rate]
  groupby: []
  orientation: horizontal
  x_axis_sort: Conversion rate
  x_axis_sort_asc: true
  show_legend: false
  show_value: true
  y_axis_format: .1%
  row_limit: 1000
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 724e3dff-1ec3-5aee-b213-e6955205d325
version: 1.0.0
dataset_uuid: 3ec5b50b-f196-5e82-80d4-9dc5698f17a3
