models:
  - name: table_row_errors
    description: >-
      One row per rejected row of a table, with the reason. A row of totals has `totals_row`, and an
      unpaid draft that lacks a field has `no_sale`. Neither is a fault.
    columns:
      - name: raw
        description: "{{ doc('raw') }}"
      - name: error_reason
        description: "{{ doc('error_reason') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
