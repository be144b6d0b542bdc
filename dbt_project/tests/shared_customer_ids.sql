-- Seldom one person: likelier a placeholder that belongs in ignored_ids.csv.
{{ config(severity='error' if 'shared_customer_ids' in var('gates') else 'warn', tags=['traffic']) }}

select
    person_id,
    devices,
    concat('One customer id is on ', devices, ' devices. See `clickgate explain --user ', person_id, '`.')
        as message
from {{ ref('people') }}
where devices > {{ var('max_devices_per_person') }}
