sources:
  - name: dq
    schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}dq"
    description: The record of checks and decisions. It is not behind the gate, and no rebuild touches it.
    tables:
      - name: check_results
        description: One row per check, run and checked date, green or red.
        columns:
          - name: run_id
            description: The dbt invocation, or the Airflow run.
          - name: checked_at
            description: When the check started.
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
              JSON: the versions of the tables that it saw. Empty if it saw only a part.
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
