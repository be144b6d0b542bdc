models:
  - name: daily_kpi
    description: One row per day, over the sessions that started on it.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: users
        description: "{{ doc('users') }}"
      - name: new_users
        description: Users whose first session started on this day. It can be summed.
      - name: returning_users
        description: The day's other users. Do not sum it.
      - name: sessions
        description: "{{ doc('sessions') }}"
      - name: events
        description: "{{ doc('events') }}"
      - name: pageviews
        description: "{{ doc('pageviews') }}"
      - name: bounces
        description: "{{ doc('bounces') }}"
      - name: conversions
        description: "{{ doc('conversions') }}"
      - name: revenue
        description: "{{ doc('revenue') }}"
