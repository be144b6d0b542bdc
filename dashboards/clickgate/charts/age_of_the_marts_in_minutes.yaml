slice_name: Age of the marts, in minutes (ignores the filters)
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: Minutes
  y_axis_format: ',d'
  header_font_size: 0.5
  adhoc_filters: []
uuid: 6f78f07c-973b-54a9-9f5f-ea41703b0e2f
version: 1.0.0
dataset_uuid: 9a2aab74-f7f4-5dd0-a479-5352566e848a
