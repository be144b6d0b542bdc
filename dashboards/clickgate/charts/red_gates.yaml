slice_name: Red gates (ignores the filters)
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Red gates
  y_axis_format: ',d'
  header_font_size: 0.5
  adhoc_filters: []
uuid: 90497ade-96bd-5b7b-9d61-ee7a1b848ce1
version: 1.0.0
dataset_uuid: 00d8dd77-dcd2-5c78-9fd7-4edde17bb685
