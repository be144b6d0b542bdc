slice_name: Conversion rate
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Conversion rate
  y_axis_format: .1%
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 21c2ee67-993b-57a5-ac1f-11a99b759ba3
version: 1.0.0
dataset_uuid: 3ec5b50b-f196-5e82-80d4-9dc5698f17a3
