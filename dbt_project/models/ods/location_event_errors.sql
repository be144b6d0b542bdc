{{ config(meta={'rebuild_by': 'landed_at'}) }}

{{ rejected_lines(ref('location_line')) }}
