name: clickgate
profile: clickgate
require-dbt-version: [">=1.11.0", "<1.12.0"]

# Changing a definition rebuilds the models that use it, on the next build.
vars:
  session_gap_minutes: 30
  reporting_timezone: UTC
  attribution_window_days: 30
  # Sessions that share a conversion. Of more, the first, the last that is not Direct and the latest count.
  max_touches_per_conversion: 100
  lapsed_after_days: 30
  # The event properties that dm.events shows, such as [product_id, variant].
  mart_properties: []
  # How long a streamed line may wait for the other streams. Files get no wait.
  grace_period_minutes: 15

  # An ISO code such as EUR. While it is empty, all amounts must be in one currency.
  reporting_currency: ""
  # For how long a rate holds, if no later one is loaded.
  max_rate_age_days: 35
  # The customer traits that dm.orders shows, such as [plan].
  mart_traits: []
  # Beside `cancelled`, the statuses of an order that is none.
  cancelled_statuses: [canceled, void, voided, failed]

  # These checks gate, and so do the key and row accounting tests. The others only measure.
  gates: [orphan_events, rejected_lines, missing_location, missing_device, unreadable_revenue, rejected_rows, empty_loads]
  max_orphan_events: 0
  max_rejected_share: 0.05
  # Also red: `max_share_shift` more than the share that the published rows lack.
  max_missing_share: 0.5
  # A share gates only once this many rows fail.
  min_failing_rows: 100
  max_null_click_share: 0.05
  min_daily_events: 1
  max_volume_deviation: 0.5
  # How far the share of Direct sessions, bots or unknown devices may move. 0.1 is ten points.
  max_share_shift: 0.1
  reference_weeks: 4
  max_untracked_share: 0.2
  max_devices_per_person: 20
  max_source_age_minutes: 120
  # How far a release may move a published figure of a past day, as a share of that day's total.
  max_restatement: 0.1

  # Raw lines are dropped this many days after they landed, once published. 0 keeps them for ever.
  stg_retention_days: 0

  # How many releases `clickgate rollback` can choose from, with the published one.
  releases_kept: 5

  # A model whose parents have fewer rows is computed for all keys, and such a table has no index.
  small_table_rows: 20000
  # Rows per query when a model is built in slices. Memory grows with it.
  slice_rows: 1000000
  # How long a build waits for another one before it is refused.
  lock_wait_s: 1800
  # `clickgate upgrade` raises this. The package refuses a project that was made for another.
  project_format: 2

flags:
  send_anonymous_usage_stats: false
  # Otherwise a typo in a gate's ref() would drop the gate with a mere warning.
  warn_error_options:
    error: [NodeNotFoundOrDisabled]

# The lock looks for this comment among the running queries.
query-comment: "clickgate {{ invocation_id }} {{ node.unique_id if node else '' }}"

# The package names the databases, and lets `dq accept` and `dq run` reach into tests.
dispatch:
  - macro_namespace: dbt
    search_order: [clickgate, machinery, dbt]

models:
  clickgate:
    # A plain table, unless the model has `rebuild_by`. Any of dbt's own works too.
    +materialized: exact_incremental
    +engine: &engine "{{ 'ReplicatedMergeTree' if env_var('CLICKHOUSE_CLUSTER', '') else 'MergeTree' }}"
    +pre-hook: "{{ machinery.keep_run_alive() }}"
    +persist_docs: { relation: true, columns: true }
    ods:
      +schema: ods
    dds:
      +schema: dds
    release:
      +schema: dq
    # Built in dm_draft, and published to dm at the end of a run in which every gate has passed.
    dm:
      +schema: dm

seeds:
  clickgate:
    +schema: seeds
    +engine: *engine
    +pre-hook: "{{ check_seed() }}"

data_tests:
  clickgate:
    +schema: dq
    +store_failures: true
