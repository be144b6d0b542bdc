models:
  - name: release
    description: >-
      The rows of `dq.release`, and one with no `run_id` for the present state of dds. The marts
      descend from it, so that a red gate on ods or dds keeps them from being built.
    columns: &release_columns
      - name: released_at
        description: When the marts were published, or found to be up to date.
      - name: run_id
        description: The run that did so.
      - name: versions
        description: >-
          JSON: the version of each mart, and of each table and seed behind it. Empty after 30 days.
      - name: figures
        description: Layer, table, check and value, from which `dq_summary` is made.

sources:
  - name: dq
    schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}dq"
    description: The record of checks and decisions. It is not behind the gate, and no rebuild touches it.
    tables:
      - name: release
        description: One row per run that passed every gate and left dm up to date. A full refresh keeps it.
        columns: *release_columns
      - name: restatements
        description: One row per published figure of `headline_figures` that a later release changed.
        columns:
          - name: restated_at
            description: When the later release was published.
          - name: publication
            description: The `number` of that step in `dq.publications`.
          - name: release_id
            description: The later release, as `clickgate releases` lists it.
          - name: day
            description: The day that the figure is about.
          - name: figure
            description: Such as `sessions` for the whole day, or `sessions in Email` for one channel.
          - name: old
            description: The value that was published before.
          - name: new
            description: The value that replaced it.
          - name: cause
            description: >-
              `data`, `definition` (a seed, var, model or list), `data and definition`, `erasure`,
              `rollback`, or `first release`, if `dm` had marts before it.
      - name: check_results
        description: One row per check, run and checked date, green or red.
        columns:
          - name: run_id
            description: The dbt invocation, or the Airflow run.
          - name: checked_at
            description: When the run of the check started.
          - name: check_date
            description: >-
              The date that was checked. For a check of whole tables, the date of the run.
          - name: check_groups
            description: The test's dbt tags.
          - name: check_name
            description: The dbt test.
          - name: is_gate
            description: Whether its failure holds back the marts.
          - name: value
            description: >-
              What it measured: a share, an age, a volume, or a number of failing rows.
          - name: threshold
            description: The condition on the value that breaks it.
          - name: status
            description: >-
              `pass`, `warn`, `fail`, `no_reference`, `error` (could not be computed) or
              `skipped`.
          - name: failing_rows
            description: How many rows failed.
          - name: failures_table
            description: The table with the failing rows of the check's newest run.
          - name: input_versions
            description: >-
              JSON that names the tables which it checked. Empty if it saw only a part, or did not finish.
      - name: published_batches
        description: One row per STG batch that was part of a release, and another once it is settled.
        columns:
          - name: stream
            description: The stream that the batch belongs to.
          - name: is_settled
            description: Whether its grace period was over at that release.
          - name: landed_at
            description: When the line reached STG. Lines with the same value are one batch.
      - name: accepted_rows
        description: One row per failing row that an acceptance covers.
        columns:
          - name: acceptance_id
            description: The row in `dq.acceptances` that says who, when and why.
          - name: check_name
            description: The check that the row failed.
          - name: row_key
            description: Identifies the row, as the check spells it.
