slice_name: Net revenue
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Net revenue
  y_axis_format: ',.2f'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 6cd4efc4-09d2-5ab8-b251-d8cc948c08e1
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
