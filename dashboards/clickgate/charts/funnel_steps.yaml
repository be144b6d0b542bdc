slice_name: Funnel steps
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: step_label
  metrics: [Sessions]
  groupby: [funnel]
  x_axis_sort: name
  x_axis_sort_asc: true
  show_value: true
  show_legend: true
  y_axis_format: ',d'
  row_limit: 1000
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: d590cf72-a81e-53dc-add8-a751c2f11da2
version: 1.0.0
dataset_uuid: 30135e4a-60d0-52e0-b999-17516e8787c6
