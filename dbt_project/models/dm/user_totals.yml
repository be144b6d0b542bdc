models:
  - name: user_totals
    description: >-
      One row per user: the stored part of `users` and `retention`.
    columns:
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: first_seen_at
        description: "{{ doc('first_seen_at') }}"
      - name: last_seen_at
        description: "{{ doc('last_seen_at') }}"
      - name: sessions
        description: "{{ doc('sessions') }}"
      - name: conversions
        description: "{{ doc('conversions') }}"
      - name: revenue
        description: "{{ doc('revenue') }}"
      - name: first_channel
        description: "{{ doc('first_channel') }} {{ doc('channel_values') }}"
      - name: cohort_week
        description: "{{ doc('cohort_week') }}"
      - name: active_weeks
        description: The Monday of each week in which the user started a session.
