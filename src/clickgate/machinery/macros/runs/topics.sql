{# A consumer keeps its offset when its topic is created again, and so skips messages. `clickgate build` and Airflow
   ask the broker for the topic's id. Plain dbt cannot, so it holds each partition's first message against STG. #}
{% macro refuse_skipped_topics() %}
    {% set kafka, probes = machinery.shared("kafka"), {} %}
    {% set consumers %}
        select name, comment from system.tables where database = '{{ kafka }}' and engine = 'Kafka' and comment != ''
    {% endset %}
    {% for table in machinery.fetch(consumers) %}
        {% set consumer, probe = fromjson(table.comment), kafka ~ ".first_of_" ~ table.name %}
        {% set group = machinery.literals([consumer.group_prefix ~ "." ~ consumer.topic ~ ".first"]) %}
        {% do machinery.write("drop table if exists " ~ probe ~ " sync") %}
        {% call machinery.write() %}
            create table {{ probe }} as {{ kafka }}.{{ table.name }}
            settings kafka_group_name = {{ group }}
            comment ''
        {% endcall %}
        {% do probes.update({probe: machinery.skipped_partitions(consumer, probe)}) %}
    {% endfor %}
    {% if probes %}
        {# All at once, since each waits 15 seconds for a broker that is down. #}
        {% set query %}
            select distinct skipped from ({{ probes.values() | join(" union all ") }})
            settings stream_like_engine_allow_direct_select = 1, max_threads = {{ 2 * probes | length }}
        {% endset %}
        {% set skipped = run_query(query) %}
        {% for probe in probes %} {% do machinery.write("drop table " ~ probe ~ " sync") %} {% endfor %}
        {% if skipped %}
            {% do machinery.record_run("failed") %}
            {% do machinery.refuse(
                "The topic "
                ~ skipped[0][0]
                ~ " was created again, and its first messages have not landed. "
                ~ "Run `clickgate kafka connect` as you did before, which reads it from its start."
            ) %}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro skipped_partitions(consumer, probe) %}
    {% set stg, topic = machinery.shared("stg"), machinery.literals([consumer.topic]) %}
    select {{ topic }} as skipped
    from {{ stg }}.{{ "record" if consumer.mapping else consumer.name }}_raw
    inner join
        (
            select
                toInt32(_partition) as origin_partition,
                min(_offset) as first,
                argMin(_timestamp_ms, _offset) as sent_at
            from {{ probe }}
            group by origin_partition
        ) as starts using (origin_partition)
    where
        origin = {{ topic }}
        and landed_at >= (select max(seen_at) from {{ stg }}.kafka_topics where topic = {{ topic }})
    group by origin_partition
    {# Another message landed from that offset, or later ones did before it was sent. #}
    having
        not countIf(origin_position = first and broker_at = sent_at)
        and countIf(origin_position = first or origin_position > first and landed_at < sent_at - 60)
{% endmacro %}
