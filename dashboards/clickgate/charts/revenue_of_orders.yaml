slice_name: Revenue
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Revenue
  y_axis_format: ',.2f'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 81d50edd-f474-549b-8ab2-3d7ef7ab27ec
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
