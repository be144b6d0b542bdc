models:
  - name: users
    description: One row per user, with a segment as of the newest event rather than the clock.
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
      - name: segment
        description: >-
          The user's kind, by their row in `dm.user_totals`. It is the first that applies: `lapsed`
          (not seen in the `lapsed_after_days` before the newest event), `buyer` (has converted),
          `returning` (has several sessions), `new`.
