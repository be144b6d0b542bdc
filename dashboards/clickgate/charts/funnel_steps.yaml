slice_name: Funnel steps
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: step_label
  metrics: [Sessions]
  groupby: [funnel]
  x_axis_sort: name
  x_axis_sort_asc: true
  xAxisLabelRotation: 45
  show_value: true
  show_legend: true
  y_axis_format: ',d'
  row_limit: 1000
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: d590cf72-a81e-53dc-add8-a751c2f11da2
version: 1.0.0
dataset_uuid: 8dea33df-af78-5edb-a68d-a5bec630a8f1
