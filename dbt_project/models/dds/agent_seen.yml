models:
  - name: agent_seen
    description: One row per day and user agent in `event`, so that an agent is parsed once a day at most.
    columns:
      - name: agent_key
        description: A hash of the user agent.
      - name: browser_user_agent
        description: "{{ doc('browser_user_agent') }}"
      - name: date
        description: The day of its events, in UTC.
