{{ config(meta={'rebuild_by': 'id_key', 'is_separable': true}) }}

with

lines as (
    select
        * except (is_refund, ordered_at),
        ifNull({{ id_key('order_id') }}, '') as id_key,
        {{ edition() }} as edition,
        assumeNotNull(coalesce(own.ordered_at, min(own.ordered_at) over in_file)) as ordered_at,
        -- A row below zero that comes with the order's items, and is none of them, is a discount.
        own.is_refund or ifNull(amount < 0, false) and not (
            product_id != ''
            and own.ordered_at = minIf(own.ordered_at, amount > 0 and product_id != '') over in_file
            and not has(groupUniqArrayIf(100)(product_id, amount > 0) over in_file, product_id) -- noqa: LT01
        ) is true as is_refund,
        {{ is_cancelled('status') }} and has_item_amounts
        and uniqExact(product_id) over in_file = count() over in_file
        and max(status != '' and not {{ is_cancelled('status') }}) over in_file as is_cancelled_item
    from {{ scoped(ref('table_line'), id_key('order_id')) }} as own
    where kind = 'orders' and error_reason is null
    window in_file as (partition by id_key, account, landed_at)
),

-- A row with no account is that of an account which has the same row, or of a refund's only order.
placed as (
    select
        * except (account),
        coalesce(
            nullIf(lines.account, ''),
            nullIf(max(lines.account) over (partition by id_key, ordered_at, amount), ''),
            if(
                is_refund and uniqExactIf(lines.account, not is_refund) over by_id = 1,
                anyIf(lines.account, not is_refund) over by_id,
                ''
            )
        )::String as account,
        -- What it is one of: an edition's items, or the order's refunds.
        if(
            is_refund,
            if(refund_id = '', concat(ordered_at, ' ', amount), refund_id),
            toString(edition)
        )::String as part_of
    from lines
    window by_id as (partition by id_key)
),

numbered as (
    select
        *,
        if(is_refund, dense_rank() over in_file, row_number() over in_file_by_place) as nth,
        count() over in_file > rank() over in_file as has_twin
    from placed
    window
        in_file as (
            partition by id_key, account, part_of, product_id, landed_at, version_at order by row_hash
        ),
        in_file_by_place as (
            partition by id_key, account, part_of, product_id, landed_at, version_at order by origin_position
        )
),

-- Overlapping files have copies of a row.
copies as (
    select
        *,
        row_number() over (of_row order by edition desc, landed_at desc, origin_position desc) = 1
            as is_first,
        uniqExact(amount) over of_row > 1 and not is_refund as has_unlike_copy,
        max(refunded_amount) over of_row as most_refunded
    from numbered
    window of_row as (partition by id_key, account, part_of, product_id, nth)
),

editions as (
    select
        *,
        is_first and amount is not null and not is_refund as has_amount,
        uniqExactIf(amount, has_amount) over by_edition > 1 as has_unlike_amounts,
        minIf(product_id != '', has_amount) over by_edition as are_items,
        are_items and (
            max(has_item_amounts) over by_edition
            or has_unlike_amounts and uniqExactIf(product_id, has_amount) over by_edition > 1
        ) as adds_up,
        if(
            adds_up,
            has_amount and not is_cancelled_item,
            (landed_at, origin_position) = maxIf((landed_at, origin_position), has_amount) over by_edition
        ) as is_in_total,
        countIf(has_amount) over by_edition > 1
        and uniqExactIf(ifNull(most_refunded, 0), has_amount) over by_edition = 1
        and most_refunded > 0 and not minIf(most_refunded = amount, has_amount) over by_edition
            as has_one_refund
    from copies
    window by_edition as (partition by id_key, account, part_of)
),

totals as (
    select
        *,
        toDecimal64(sumIf(amount, is_in_total) over by_edition, 4) as total,
        multiIf(
            amount is null or is_refund, null,
            adds_up and not ifNull(has_one_refund, false),
            toDecimal64(sumIf(most_refunded, is_in_total) over by_edition, 4),
            refunded_amount
        ) as refunded_so_far,
        minIf(most_refunded <= amount, has_amount) over by_edition as may_be_refunds_of_items,
        groupUniqArrayIf(100)(product_id, product_id != '') over by_edition as product_ids, -- noqa: LT01
        not is_refund and edition = maxIf(edition, not is_refund) over (partition by id_key, account)
            as is_newest
    from editions
    window by_edition as (partition by id_key, account, part_of)
),

judged as (
    select
        *,
        anyIf((total, product_ids, (updated_at, file_at), landed_at, file_ends_on), is_newest)
            over (partition by id_key, account) as newest,
        multiIf(
            not {{ is_id('order_id') }}, 'rejected',
            is_refund and ({{ is_cancelled('status') }} or {{ is_no_sale('status') }}), 'cancelled',
            is_refund, if(is_first, 'counted', 'repeated'),
            not is_newest, if(total = newest.1, 'repeated', 'replaced'),
            is_in_total, 'counted',
            is_first and is_cancelled_item, 'cancelled',
            'repeated'
        ) as fate,
        multiIf(
            fate = 'rejected',
            'is no id, by ignored_ids.csv. Map order_id to a column that has one.',
            is_refund,
            '',
            is_newest and (has_unlike_copy or has_unlike_amounts and not adds_up),
            'has rows of one version with different amounts. If they are two shops'', load each file '
            || 'with --account. Else give them updated_at, --date or a product_id.',
            is_newest and adds_up and has_twin and row_hash is not null and amount != 0,
            'has the same item twice in one file. Remove the copy, or accept this, and both count.',
            is_newest and adds_up and has_one_refund and may_be_refunds_of_items,
            'has the same refunded_amount for each item. '
            || 'Leave it in one row, or accept this, and it counts once.',
            not is_newest and total != newest.1 and notEmpty(product_ids) and notEmpty(newest.2)
            and not hasAny(product_ids, newest.2) and toString((updated_at, file_at)) = toString(newest.3),
            'has other items in a later load. If the files are parts of one export, unload them '
            || 'and load them together. Else accept this, and the later counts.',
            not is_newest and total != newest.1 and toString(newest.3) = '(NULL,NULL)'
            and landed_at > newest.4 and toDate(coalesce(updated_at, file_at)) > newest.5,
            'has another amount in an export with no date, which may be the older. '
            || 'Unload that, and load it with its --date.',
            ''
        ) as doubt
    from totals
)

select
    id_key,
    account,
    order_id,
    {{ id_key('alternate_id') }} as alternate_key,
    toBool(is_refund) as is_refund,
    toLowCardinality(ifNull(fate, 'replaced')) as fate,
    doubt::String as doubt,
    edition,
    toBool(is_newest and is_first) as is_newest,
    updated_at,
    file_at,
    file_ends_on,
    ordered_at,
    {{ person_or_null('customer_id') }} as person_id,
    is_erased,
    if(is_cancelled_item, '', status::String) as status,
    amount,
    currency::String as currency,
    total,
    toBool(adds_up) as adds_up,
    tax,
    shipping,
    if(is_cancelled_item, '', product_id) as product_id,
    ifNull(quantity, 1) as quantity,
    if(
        adds_up or length(product_ids) = 1 and price is null,
        amount,
        toDecimal64(price * toDecimal128(ifNull(quantity, 1), 4), 4)
    ) as item_amount,
    refunded_so_far,
    refunded_at,
    mapping,
    origin,
    origin_position,
    landed_at
from judged
