<clickhouse>
    <listen_host>127.0.0.1</listen_host>
    <http_port from_env="CLICKHOUSE_PORT"/>
    <tcp_port from_env="CLICKHOUSE_NATIVE_PORT"/>
    <users_config>users.xml</users_config>
    <!-- chDB shows its working folder in this database, which would spoil `default`. -->
    <default_database>_local</default_database>
    <http_handlers>
        <!-- After a crash, another program may have taken the port. -->
        <rule>
            <url>/ping</url>
            <handler><type>static</type><http_response_headers><X-Clickgate-Pid from_env="ENGINE_PID"/></http_response_headers></handler>
        </rule>
        <defaults/>
    </http_handlers>
    <!-- chDB does not notice a write that finds no room, so it must stop before the disk is full, and never go on without a damaged part. -->
    <storage_configuration><disks><default><keep_free_space_bytes>16777216</keep_free_space_bytes></default></disks></storage_configuration>
    <merge_tree>
        <max_suspicious_broken_parts>0</max_suspicious_broken_parts>
        <!-- Or a quiet table would keep its merged parts for five minutes. -->
        <max_cleanup_delay_period>30</max_cleanup_delay_period>
    </merge_tree>
    <query_log><ttl>event_time + interval 1 day</ttl></query_log>
    <!-- chDB's own pools have two threads, so one long merge would hold up a build's deletes. -->
    <background_pool_size>16</background_pool_size>
    <background_schedule_pool_size>16</background_schedule_pool_size>
    <!-- Every build drops the marts that it replaces, and an erasure waits for their files to go. -->
    <database_atomic_delay_before_drop_table_sec>1</database_atomic_delay_before_drop_table_sec>
    <max_table_size_to_drop>0</max_table_size_to_drop>
    <max_partition_size_to_drop>0</max_partition_size_to_drop>
    <mark_cache_size>268435456</mark_cache_size>
    <background_message_broker_schedule_pool_size>8</background_message_broker_schedule_pool_size>
    <!-- The owner's SQL can already reach any file that the process can. -->
    <backups><allowed_path>/</allowed_path></backups>
    <kafka>
        <!-- After a crash, the group waits this long for the dead engine's consumers. -->
        <session_timeout_ms>10000</session_timeout_ms>
        <!-- So that a topic which is created later, or again, is noticed soon. -->
        <topic_metadata_refresh_interval_ms>3000</topic_metadata_refresh_interval_ms>
    </kafka>
</clickhouse>
