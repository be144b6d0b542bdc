models:
  - name: funnel_sessions
    description: >-
      One row per session and funnel whose first step it took. Steps at the same instant count in
      the funnel's order, and a page that is viewed again within a second meets no further step.
    columns:
      - name: session_id
        description: "{{ doc('session_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: date
        description: The date on which the session started.
      - name: funnel
        description: The funnel's name in the `funnels` seed.
      - name: steps_taken
        description: How many of its steps the session took, in order.
