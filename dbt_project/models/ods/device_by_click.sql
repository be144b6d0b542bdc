{{ config(meta={'rebuild_by': 'click_id', 'is_separable': true}) }}

{{ best_version(ref('device_line'), 'click_id') }}
