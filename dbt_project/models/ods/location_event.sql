{{ config(materialized='view') }}

{{ one_line_per_event(ref('location_line'), ref('location_repeat')) }}
