models:
  - name: sessions
    description: >-
      One row per session: a user's events up to a gap of more than `session_gap_minutes`. It is
      not cut at midnight. Source, site, device and country are those of its landing: its first
      page view, else its first event.
    data_tests:
      - share_vs_past:
          name: direct_share
          description: The share of sessions with no known source has moved.
          arguments:
            instant: date
            flagged: channel in ('Direct', 'Unassigned')
            label: Direct or unassigned sessions
          config:
            severity: warn
            tags: [traffic]
            meta: { threshold: "beyond ±{{ var('max_share_shift') }}", reads_all_dates: true }
      - share_vs_past:
          name: unknown_device_share
          description: The share of sessions on an unknown device has moved.
          arguments:
            instant: date
            flagged: ifNull(lower(device_type), 'unknown') = 'unknown'
            label: Sessions on an unknown device
          config:
            severity: warn
            tags: [traffic]
            meta: { threshold: "beyond ±{{ var('max_share_shift') }}", reads_all_dates: true }
    columns:
      - name: session_id
        description: "{{ doc('session_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_sessions
              config: { tags: [integrity], meta: { row_key: false } }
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
        description: How many of them are page or screen views.
      - name: entry_page
        description: The page of the first page view, else of the first event.
      - name: exit_page
        description: The page of the last event.
      - name: is_bounce
        description: Whether it has only one event.
      - name: is_converted
        description: >-
          Whether any event meets a row of `goals` that is a conversion, other than by repeating an
          order.
      - name: is_new_user
        description: Whether it started on the date of the user's first session.
      - name: revenue
        description: "{{ doc('revenue') }}"
      - name: channel
        description: "{{ doc('channel') }} {{ doc('channel_values') }}"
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
        description: "{{ doc('known_browser') }}"
      - name: os_name
        description: "{{ doc('known_os') }}"
      - name: device_type
        description: "{{ doc('known_device') }}"
      - name: geo_country
        description: "{{ doc('known_country') }}"
      - name: pages
        description: The page of each event in order, empty where unknown.
      - name: event_types
        description: The type of each event in order, empty where unknown.
      - name: viewed_pages
        description: The page of each page view in order, empty where unknown.
      - name: site
        description: "{{ doc('site') }}"
      - name: is_engaged
        description: Whether it lasted 10 seconds, converted, or had two page views.
      - name: converted_at
        description: >-
          When it first met a row of `goals` with revenue, else when it first met one. NULL if it
          met none.
      - name: later_touches
        description: "{{ doc('later_touches') }}"
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: channel_rule
        description: "{{ doc('channel_rule') }}"
