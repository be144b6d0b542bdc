slice_name: Refunds
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Refunds
  y_axis_format: ',.2f'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: a474fed5-f1a2-5a61-94ea-2081a81f323d
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
