slice_name: Sessions
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Sessions
  y_axis_format: ',d'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: eb6d474e-bc3b-57a9-a8ec-a2a03d9b9e50
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
