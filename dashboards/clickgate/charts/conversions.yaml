slice_name: Conversions
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Conversions
  y_axis_format: ',d'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 35714f9b-c100-5d52-939d-f6be38c91c29
version: 1.0.0
dataset_uuid: 3ec5b50b-f196-5e82-80d4-9dc5698f17a3
