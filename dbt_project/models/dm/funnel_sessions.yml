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
        description: "{{ doc('funnel_name') }}"
      - name: steps_taken
        description: How many of its steps in `funnels` the session took, in order.
