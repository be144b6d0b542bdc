slice_name: Users
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Users
  y_axis_format: ',d'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: d30826d1-0bb0-50db-b5da-fb3b50a1f8b2
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
