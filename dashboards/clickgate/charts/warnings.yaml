slice_name: Warnings (ignores the filters)
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Warnings
  y_axis_format: ',d'
  header_font_size: 0.5
  adhoc_filters: []
uuid: 5577765f-e8c5-51f7-b59b-453254e2d6d2
version: 1.0.0
dataset_uuid: 00d8dd77-dcd2-5c78-9fd7-4edde17bb685
