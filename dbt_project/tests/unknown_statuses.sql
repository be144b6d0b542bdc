-- Statuses that do not say whether an order counts. One that is accepted does.
-- So that a red one lets dbt build the refunds, and the other gates on orders have their say too.
-- depends_on: {{ ref('refund') }}
{{ config(tags=['money']) }}

select
    'status/' || lowerUTF8(status) as row_key,
    concat(
        count(), ' orders have the status "', any(status), '", such as ', min(order_id),
        '. If they are no sales, add it to cancelled_statuses. If they are, accept this.'
    ) as message
from {{ ref('order_record') }}
where
    not (is_cancelled or {{ is_no_sale('status') }} or {{ is_usual_status('status') }})
    -- Acceptances of a status are on record under that name too.
    and not {{ is_accepted("'status/' || lowerUTF8(status)", 'order_differences') }}
group by lowerUTF8(status)
