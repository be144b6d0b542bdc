{{ config(order_by='start_ip', meta={'rebuild_by': 'kind', 'is_separable': true}) }}

with

ranges as (
    select
        *,
        intDiv(start_ip, 0x100000000) = 0xffff as is_ipv4
    from {{ scoped(ref('table_row'), 'kind') }}
    where kind = 'geoip'
),

-- Some databases come as one file for IPv4 and one for IPv6.
newest as (
    select
        is_ipv4,
        max(landed_at) as landed_at
    from ranges
    group by is_ipv4
)

select
    kind,
    start_ip,
    end_ip,
    toLowCardinality(if(country in ('-', 'ZZ'), null, country)) as geo_country,
    toLowCardinality(nullIf(region, '')) as geo_region_name
from ranges
inner join newest using (is_ipv4, landed_at)
order by start_ip asc, end_ip desc, origin_position desc
limit 1 by start_ip
