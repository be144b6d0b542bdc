{{ config(meta={'rebuild_by': 'landed_at'}) }}

{{ rejected_lines(ref('browser_line')) }}
