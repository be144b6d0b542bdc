models:
  - name: sessions
    description: >-
      One row per session: a user's events up to a gap of more than `session_gap_minutes`. It is
      not cut at midnight. Source, device and country are those of its first event.
    columns:
      - name: session_id
        description: "{{ doc('session_id') }}"
        data_tests:
          - unique:
              name: unique_sessions
              config: { severity: warn, tags: [integrity] }
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: session_number
        description: Counts the user's sessions from 1.
      - name: date
        description: The date of the start, in the reporting time zone.
      - name: started_at
        description: "{{ doc('started_at') }}"
      - name: ended_at
        description: When the session's last event happened.
      - name: duration_s
        description: Last event minus first, in seconds.
      - name: events
        description: How many events it has.
      - name: pageviews
        description: How many of them are of type `pageview`.
      - name: entry_page
        description: The page of the first event.
      - name: exit_page
        description: The page of the last event.
      - name: is_bounce
        description: Whether it has only one event.
      - name: is_converted
        description: Whether any event meets a goal.
      - name: is_new_user
        description: Whether it started on the date of the user's first session.
      - name: revenue
        description: "{{ doc('revenue') }}"
      - name: channel
        description: "{{ doc('channel') }}"
      - name: source
        description: "{{ doc('source') }}"
      - name: medium
        description: "{{ doc('medium') }}"
      - name: campaign
        description: "{{ doc('campaign') }}"
      - name: referer_host
        description: "{{ doc('referer_host') }}"
      - name: utm_source
        description: "{{ doc('utm_source') }}"
      - name: utm_medium
        description: "{{ doc('utm_medium') }}"
      - name: utm_campaign
        description: "{{ doc('utm_campaign') }}"
      - name: utm_content
        description: "{{ doc('utm_content') }}"
      - name: browser_name
        description: "{{ doc('browser_name') }}"
      - name: os_name
        description: "{{ doc('os_name') }}"
      - name: device_type
        description: "{{ doc('device_type') }}"
      - name: geo_country
        description: "{{ doc('geo_country') }}"
      - name: pages
        description: The page of each event in order, empty where unknown.
      - name: event_types
        description: The type of each event in order, empty where unknown.
