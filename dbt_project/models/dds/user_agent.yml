models:
  - name: user_agent
    description: One row per user agent, with what its first 1,000 characters say.
    columns:
      - name: agent_key
        description: A hash of the user agent.
      - name: browser_user_agent
        description: "{{ doc('browser_user_agent') }}"
      - name: browser_name
        description: The browser's family by ua-parser's rules, without a suffix such as Mobile.
      - name: os_name
        description: The operating system's family by ua-parser's rules.
      - name: device_type
        description: >-
          `Computer`, `Mobile` or `Tablet`. NULL for anything else, such as a television.
      - name: is_bot
        description: >-
          Whether it fits the list of crawlers or `bot_patterns`, less what `not_bot_patterns`
          names.
