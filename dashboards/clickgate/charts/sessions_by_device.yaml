slice_name: Sessions by device
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: device_type
  metrics: [Sessions]
  groupby: []
  orientation: horizontal
  x_axis_sort: Sessions
  x_axis_sort_asc: true
  show_legend: false
  show_value: true
  y_axis_format: ',d'
  row_limit: 1000
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 93cecd73-0882-5912-bfb6-98a4a42d4381
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
