<clickhouse>
    <profiles>
        <default>
            <http_send_timeout>3600</http_send_timeout>
            <!-- An answer otherwise goes through a file, and on a full disk chDB sends it empty. -->
            <http_response_buffer_size>67108864</http_response_buffer_size>
        </default>
        <starter><max_sessions_for_user>1</max_sessions_for_user></starter>
    </profiles>
    <users>
        <!-- chDB starts as this user, with no password, and takes its one session before any port opens. -->
        <default>
            <password/>
            <profile>starter</profile>
            <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
        </default>
        <clickgate>
            <password from_env="CLICKHOUSE_PASSWORD"/>
            <default_database>default</default_database>
            <named_collection_control>1</named_collection_control>
        </clickgate>
    </users>
</clickhouse>
