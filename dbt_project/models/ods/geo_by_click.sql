{{ config(
    order_by=[landing_time(), bucket('click_id'), 'click_id'],
    meta={
        'rebuild_by': 'click_id', 'is_separable': true,
        'indexed_by': ['click_id'],
        'counted_by': ['line_count', 'notEmpty(parse_errors)'],
    },
) }}

{{ best_version(ref('geo_line'), 'click_id') }}
