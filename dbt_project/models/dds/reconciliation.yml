models:
  - name: reconciliation
    description: >-
      One row per figure, file, day, reason and currency. A file's own total and the reasons add up
      to what is `counted`. `clickgate reconcile` prints it.
    columns:
      - name: figure
        description: >-
          `revenue`, `refunds` or `spend`.
      - name: origin
        description: The file. Empty for events.
      - name: landed_at
        description: When the file landed. NULL for events.
      - name: date
        description: The day of the amount. NULL for a row that has none.
      - name: reason
        description: >-
          `in the file`, `counted`, or why an amount was taken off or added between the two.
      - name: currency
        description: "{{ doc('currency') }}"
      - name: amount
        description: Below zero for what was taken off.
