models:
  - name: goal_conversions
    description: One row per session and goal that it met. An order that is sent again meets none.
    columns:
      - name: date
        description: The day on which the session started.
      - name: goal
        description: The goal's label, from `goals.goal`.
      - name: session_id
        description: "{{ doc('session_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: is_conversion
        description: False for a goal that `goals` marks as only reported.
      - name: met_at
        description: When the session first met it.
