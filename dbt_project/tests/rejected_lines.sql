-- A warning as long as any line of any stream is rejected and nobody has accepted that.
{{ config(severity='warn', tags=['parsing']) }}

{% for table in ['browser_event', 'location_event', 'device_by_click', 'geo_by_click', 'table_row'] %}
    select
        concat(
            '{{ table }}/', toString(landed_at), '/', ifNull(origin_partition, 0), '/', origin_position
        ) as row_key,
        error_reason,
        origin,
        origin_position
    from {{ get_where_subquery(ref(table ~ '_errors')) }}
    where not {{ is_harmless('error_reason') }} and not {{ is_accepted('row_key', 'rejected_lines') }}
    {{ 'union all' if not loop.last }}
{% endfor %}
