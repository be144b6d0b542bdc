slice_name: Conversion rate by day
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: date
  time_grain_sqla: P1D
  metrics: [Conversion rate]
  groupby: []
  resample_rule: 1D
  resample_method: asfreq
  markerEnabled: true
  markerSize: 4
  show_legend: true
  y_axis_format: .1%
  rich_tooltip: true
  row_limit: 10000
  x_axis_time_format: '%d %b'
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 08e22b56-0918-5b87-88f7-8377a9fec70b
version: 1.0.0
dataset_uuid: 3ec5b50b-f196-5e82-80d4-9dc5698f17a3
