slice_name: Check history, by when the checks ran (ignores all filters but the dates)
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: checked_at
  time_grain_sqla: PT1H
  metrics: [Results]
  groupby: [status]
  stack: Stack
  show_legend: true
  y_axis_format: ',d'
  row_limit: 50000
  x_axis_time_format: '%d %b %H:00'
  adhoc_filters:
  - {clause: WHERE, subject: checked_at, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 8634ff2a-18eb-5f8e-9dff-65f26fcecc8e
version: 1.0.0
dataset_uuid: dad5ad59-7449-55d3-8d72-1db93dadc52d
