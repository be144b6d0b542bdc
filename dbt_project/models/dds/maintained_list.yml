models:
  - name: maintained_list
    description: One row per entry of the newest stored version of each list that comes from a package.
    columns:
      - name: list
        description: "{{ doc('list') }}"
      - name: position
        description: "{{ doc('list_position') }}"
      - name: pattern
        description: "{{ doc('list_pattern') }}"
      - name: name
        description: "{{ doc('list_name') }}"
