{{ config(meta={'rebuild_by': 'event_id'}) }}

{{ best_version(ref('browser_line'), 'event_id') }}
