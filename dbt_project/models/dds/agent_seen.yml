models:
  - name: agent_seen
    description: One row per user agent in `event`. It changes only for a new one, so none is parsed twice.
    columns:
      - name: agent_key
        description: A hash of the user agent.
      - name: browser_user_agent
        description: "{{ doc('browser_user_agent') }}"
