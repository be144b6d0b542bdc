{{ config(meta={'rebuild_by': 'landed_at', 'is_separable': true}) }}

{{ rejected_lines(ref('table_line')) }}
