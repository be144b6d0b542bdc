{{ config(meta={'rebuild_by': 'click_id'}) }}

select distinct
    click_id,
    assumeNotNull(user_custom_id) as user_custom_id,
    assumeNotNull(user_domain_id) as user_id,
    assumeNotNull(identified_at) as changed_at
from {{ scoped(ref('device_line'), 'click_id') }}
where
    previous_id is not null and error_reason is null
    and user_custom_id is not null and user_domain_id is not null and identified_at is not null
