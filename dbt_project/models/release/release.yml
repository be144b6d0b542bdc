models:
  - name: release
    description: >-
      One row per release: a state of dds that passed every gate. Every mart descends from it, and
      refuses to read any other state. A full refresh keeps it.
    columns:
      - name: released_at
        description: When the gates were found green.
      - name: run_id
        description: The run that released.
      - name: versions
        description: >-
          JSON: the version of each upstream table and seed.
      - name: figures
        description: Layer, table, check and value, from which `dq_summary` is made.
