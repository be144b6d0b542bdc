-- Seldom one person: likelier a placeholder that belongs in ignored_ids.csv.
{{ config(severity='error' if 'shared_customer_ids' in var('gates') else 'warn', tags=['traffic']) }}

{% set most = var('max_devices_per_person') %}

select
    person_id,
    devices,
    concat('One customer id is on ', devices, ' devices. See `clickgate explain --user ', person_id, '`.')
        as message
from {{ ref('people') }}
where
    (select max(devices) from {{ row_counts(ref('people'), {'devices': 'devices'}) }}) > {{ most }}
    and devices > {{ most }}
