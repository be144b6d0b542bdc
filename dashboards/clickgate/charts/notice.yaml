slice_name: State of the marts
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [notice]
  row_limit: 100
  allow_render_html: false
  conditional_formatting:
  - {column: notice, operator: begins with, targetValue: Stale, colorScheme: '#FF8A8A'}
  adhoc_filters: []
uuid: ea0a816a-4c92-5ef2-802d-c39a129bd842
version: 1.0.0
dataset_uuid: 9a2aab74-f7f4-5dd0-a479-5352566e848a
