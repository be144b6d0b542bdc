packages:
  # Part of the Python package. Each clickgate command links it into dbt_packages/, as `dbt deps` would.
  - local: "{{ env_var('CLICKGATE_MACHINERY', '../src/clickgate/machinery') }}"
