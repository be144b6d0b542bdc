{{ config(meta={'rebuild_by': 'click_id'}) }}

{{ best_version(ref('device_line'), 'click_id') }}
