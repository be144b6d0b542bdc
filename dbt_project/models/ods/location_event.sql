{{ config(meta={'rebuild_by': 'event_id'}) }}

{{ best_version(ref('location_line'), 'event_id') }}
