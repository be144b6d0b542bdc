slice_name: Orders
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Orders
  y_axis_format: ',.1~f'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 9476aa4f-c1e2-5618-863f-c528f7a406bd
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
