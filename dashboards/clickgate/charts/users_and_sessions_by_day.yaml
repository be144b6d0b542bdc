slice_name: Users and sessions by day
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: date
  time_grain_sqla: P1D
  metrics: [Users, Sessions]
  groupby: []
  resample_rule: 1D
  resample_method: zerofill
  markerEnabled: true
  markerSize: 4
  show_legend: true
  y_axis_format: ',d'
  rich_tooltip: true
  row_limit: 10000
  x_axis_time_format: '%d %b'
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: e0a22188-5396-586e-83b4-8e0e5e86329a
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
