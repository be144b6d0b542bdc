{{ config(meta={'rebuild_by': 'click_id'}) }}

{{ best_version(ref('geo_line'), 'click_id') }}
