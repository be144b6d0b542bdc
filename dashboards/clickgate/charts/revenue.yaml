slice_name: Session revenue
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Revenue
  y_axis_format: ',.0f'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 1c8f02b1-35e1-5502-9e96-dd7d5c6efa0a
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
