sources:
  - name: meta
    schema: "{{ env_var('CLICKGATE_DB_PREFIX', '') }}meta"
    description: What Clickgate keeps for its own use.
    tables:
      - name: maintained_lists
        description: >-
          One row per entry and version of a list that comes from a Python package. `clickgate up`,
          `load`, `build` and the DAGs store the installed version.
        columns:
          - name: list
            description: "{{ doc('list') }}"
          - name: version
            description: The numbers in the package's version.
          - name: position
            description: "{{ doc('list_position') }}"
          - name: pattern
            description: "{{ doc('list_pattern') }}"
          - name: name
            description: "{{ doc('list_name') }}"
