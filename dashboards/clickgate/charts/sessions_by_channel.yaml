slice_name: Sessions by channel
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: channel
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
uuid: c8561157-15b3-5922-9519-4a07b533c794
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
