{{ config(meta={'rebuild_by': 'landed_at'}) }}

{{ rejected_lines(ref('geo_line')) }}
