<clickhouse>
    <profiles>
        <reader><readonly>2</readonly></reader>
    </profiles>
    <users>
        <!-- For Superset. It sees no raw line, e-mail or IP address. -->
        <reader>
            <password from_env="CLICKHOUSE_READER_PASSWORD"/>
            <networks><ip>::/0</ip></networks>
            <profile>reader</profile>
            <grants>
                <query>GRANT SHOW DATABASES ON default.*</query>
                <query>GRANT SELECT ON dm.*</query>
                <query>GRANT SELECT ON dq.check_results</query>
                <query>GRANT SELECT ON dq.release</query>
                <query>GRANT SELECT ON dq.runs</query>
                <query>GRANT SELECT ON dq.publications</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.browser_event_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.location_event_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.device_by_click_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.geo_by_click_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.table_row_errors</query>
            </grants>
        </reader>
    </users>
</clickhouse>
