<!-- The reader of the embedded engine and of Docker Compose. It sees no raw line, e-mail or IP address. -->
<clickhouse>
    <profiles>
        <reader>
            <readonly>2</readonly>
            <!-- These name files, and the embedded engine takes any path. -->
            <constraints>
                <format_schema><const/></format_schema>
                <format_schema_source><const/></format_schema_source>
                <format_template_resultset><const/></format_template_resultset>
                <format_template_row><const/></format_template_row>
                <output_format_schema><const/></output_format_schema>
                <input_format_record_errors_file_path><const/></input_format_record_errors_file_path>
                <format_avro_schema_registry_url><const/></format_avro_schema_registry_url>
            </constraints>
        </reader>
    </profiles>
    <users>
        <reader>
            <password from_env="CLICKHOUSE_READER_PASSWORD"/>
            <networks><ip>::/0</ip></networks>
            <profile>reader</profile>
            <default_database>default</default_database>
            <grants>
                <query>GRANT SHOW DATABASES ON default.*</query>
                <query>GRANT SELECT ON dm.*</query>
                <query>GRANT SELECT ON dq.check_results</query>
                <query>GRANT SELECT ON dq.check_verdicts</query>
                <query>GRANT SELECT ON dq.release</query>
                <query>GRANT SELECT ON dq.runs</query>
                <query>GRANT SELECT ON dq.publications</query>
                <query>GRANT SELECT(started_at) ON meta.node_results</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.browser_event_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.location_event_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.device_by_click_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.geo_by_click_errors</query>
                <query>GRANT SELECT(error_reason, landed_at) ON ods.table_row_errors</query>
            </grants>
        </reader>
    </users>
</clickhouse>
