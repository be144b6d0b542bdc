slice_name: Each check, as last run (ignores the filters)
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [check_name, kind, status, value, threshold, failing_rows]
  order_by_cols: ['["rank", false]', '["check_name", true]']
  row_limit: 10000
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters: []
uuid: 6ec2902b-1de7-50b4-961d-b301a0ec87e0
version: 1.0.0
dataset_uuid: 00d8dd77-dcd2-5c78-9fd7-4edde17bb685
