<clickhouse>
    <timezone>UTC</timezone>
    <!-- chDB's own pools have two threads, so one long merge would hold up a build's deletes. -->
    <background_pool_size>16</background_pool_size>
    <background_schedule_pool_size>16</background_schedule_pool_size>
    <!-- Every build drops the previous version of each table that it changed. -->
    <database_atomic_delay_before_drop_table_sec>5</database_atomic_delay_before_drop_table_sec>
    <max_table_size_to_drop>0</max_table_size_to_drop>
    <max_partition_size_to_drop>0</max_partition_size_to_drop>
    <mark_cache_size>268435456</mark_cache_size>
    <background_message_broker_schedule_pool_size>8</background_message_broker_schedule_pool_size>
    <!-- SQL here can already reach any file that its user can. -->
    <backups><allowed_path>/</allowed_path></backups>
    <kafka>
        <!-- After a crash, the group waits this long for the dead engine's consumers. -->
        <session_timeout_ms>10000</session_timeout_ms>
        <!-- So that a topic which is created later, or again, is noticed soon. -->
        <topic_metadata_refresh_interval_ms>3000</topic_metadata_refresh_interval_ms>
    </kafka>
</clickhouse>
