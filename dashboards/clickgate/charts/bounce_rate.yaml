slice_name: Bounce rate
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Bounce rate
  y_axis_format: .1%
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 56372816-e546-5eb8-b18b-7a3e59b6a9ce
version: 1.0.0
dataset_uuid: 0820dda5-e10e-520d-a7b6-e22966389a53
