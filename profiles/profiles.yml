# `eval "$(clickgate env)"` sets these variables for the embedded engine.
clickgate:
  target: "{{ env_var('CLICKGATE_TARGET', 'cluster' if env_var('CLICKHOUSE_CLUSTER', '') else 'server') }}"
  outputs:
    server: &server
      type: clickhouse
      driver: http
      host: "{{ env_var('CLICKHOUSE_HOST', '127.0.0.1') }}"
      port: "{{ env_var('CLICKHOUSE_PORT', '8123') | int }}"
      user: "{{ env_var('CLICKHOUSE_USER', 'default') }}"
      password: "{{ env_var('CLICKHOUSE_PASSWORD', '') }}"
      secure: "{{ (env_var('CLICKHOUSE_SECURE', 'false') | lower in ('1', 'true', 'yes')) | as_bool }}"
      schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}meta"
      threads: "{{ env_var('CLICKGATE_THREADS', '2') | int }}"
      # A client that gives up leaves its query running.
      send_receive_timeout: 21600
      # The check creates scratch tables in every dbt process.
      check_exchange: false
      custom_settings: &settings
        # An unmatched left join gives NULL, not zero.
        join_use_nulls: 1
        # `max(x) as x` reads the column x, as in other SQL dialects.
        prefer_column_name_to_alias: 1
        # Late data can touch any number of months.
        max_partitions_per_insert_block: 0
        max_insert_threads: 2
        min_insert_block_size_rows: 500000
        # A build's many small queries would spend longer on compiling than its large ones gain.
        compile_expressions: 0
        compile_aggregate_expressions: 0
        compile_sort_description: 0
        # A build reads its own writes.
        async_insert: 0
        use_query_condition_cache: 0
        alter_sync: 2
        lightweight_deletes_sync: 2
        # Replicated tables drop a block that equals an earlier one, and here that is no repeat.
        deduplicate_insert: disable
        # A build drops the marts that it replaces, which a server refuses past 50 GB.
        max_table_size_to_drop: 0
        max_partition_size_to_drop: 0
        # Replicated tables otherwise refuse a delete with a subquery.
        allow_nondeterministic_mutations: 1

    # Reads production's STG, and writes only to databases whose names end in `_dev`. Any target
    # whose name starts with `dev` works so, such as a copy of this one named `dev_ann`.
    dev:
      <<: *server
      schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}meta_dev"
      cluster: "{{ env_var('CLICKHOUSE_CLUSTER', '') }}"

    cloud:
      <<: *server
      port: "{{ env_var('CLICKHOUSE_PORT', '8443') | int }}"
      secure: true
      custom_settings:
        <<: *settings
        select_sequential_consistency: 1

    # One shard with replicas. CLICKHOUSE_HOST is one of them, not a load balancer.
    cluster:
      <<: *server
      cluster: "{{ env_var('CLICKHOUSE_CLUSTER', '') }}"
      custom_settings:
        <<: *settings
        insert_quorum: auto
