{{ config(meta={'rebuild_by': 'event_id', 'is_separable': true}) }}

{{ best_version(ref('location_line'), 'event_id', only_repeats=true, precedence='not is_provisional') }}
