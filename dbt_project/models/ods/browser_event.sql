{{ config(materialized='view') }}

{{ one_line_per_event(ref('browser_line'), ref('browser_repeat')) }}
