slice_name: Spend (none if a site, country, device or goal is chosen)
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Spend
  y_axis_format: ',.2f'
  header_font_size: 0.5
  adhoc_filters:
  - {clause: WHERE, subject: date, operator: TEMPORAL_RANGE, comparator: No filter, expressionType: SIMPLE}
uuid: 50d7392c-d369-525f-9051-b5bb57ee485b
version: 1.0.0
dataset_uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
