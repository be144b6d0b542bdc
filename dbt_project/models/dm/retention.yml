models:
  - name: retention
    description: >-
      One row per cohort week and later week in which any of its users came. Weeks start on
      Monday.
    columns:
      - name: cohort_week
        description: "{{ doc('cohort_week') }}"
      - name: week_number
        description: Weeks since the cohort week, from 0.
      - name: users
        description: "{{ doc('users') }}"
