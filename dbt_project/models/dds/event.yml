models:
  - name: event
    description: >-
      One row per event, with its page. It takes a plain INSERT, and keeps such rows until it is
      rebuilt.
    data_tests:
      - share_of_rows:
          name: missing_location
          description: Too many unpublished events have no location line.
          arguments:
            check_name: missing_location
            stream: browser
            failing: has(ods_parse_errors, 'location_not_found')
            row_key: toString(event_id)
            shown: [event_id, event_ts, landed_at]
            parts: [event_day]
            max_share: "{{ var('max_missing_share') }}"
            max_rise: "{{ var('max_share_shift') }}"
            min_rows: "{{ var('min_failing_rows') }}"
            waits_for_streams: true
          config:
            severity: "{{ 'error' if 'missing_location' in var('gates') else 'warn' }}"
            tags: [integrity]
            meta: { threshold: "> {{ var('max_missing_share') }}, or the usual share + {{ var('max_share_shift') }}" }
      - share_of_rows:
          name: null_click_ids
          description: Too many unpublished events have no click, and so no user.
          arguments:
            check_name: null_click_ids
            stream: browser
            failing: click_id is null
            row_key: toString(event_id)
            shown: [event_id, event_ts, landed_at]
            parts: [event_day]
            max_share: "{{ var('max_null_click_share') }}"
            min_rows: 1
          config:
            severity: "{{ 'error' if 'null_click_ids' in var('gates') else 'warn' }}"
            tags: [integrity]
            meta: { threshold: "> {{ var('max_null_click_share') }}" }
      - min_daily_volume:
          name: min_daily_volume
          description: A complete day has too few events.
          config:
            severity: "{{ 'error' if 'min_daily_volume' in var('gates') else 'warn' }}"
            tags: [volume]
            meta: { threshold: "< {{ var('min_daily_events') }}", reads_all_dates: true }
      - volume_vs_reference:
          name: volume_vs_reference
          description: A day is too far from the same weekday in earlier weeks.
          config:
            severity: "{{ 'error' if 'volume_vs_reference' in var('gates') else 'warn' }}"
            tags: [volume]
            meta: { threshold: "beyond ±{{ var('max_volume_deviation') }}", reads_all_dates: true }
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
        data_tests:
          - machinery.incremental_unique:
              name: unique_event
              config: { tags: [integrity], meta: { row_key: false } }
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: event_type
        description: "{{ doc('event_type') }}"
      - name: click_id
        description: "{{ doc('click_id') }}"
        data_tests:
          - relationships:
              name: orphan_events
              description: Events point to a click that has neither a device nor a geo line.
              arguments:
                to: "{{ machinery.changed_only(ref('click'), 'click_id') }}"
                field: click_id
              config:
                severity: "{{ 'error' if 'orphan_events' in var('gates') else 'warn' }}"
                error_if: "> {{ var('max_orphan_events') }}"
                store_failures: true
                meta:
                  row_key: concat(toString(event_id), '/', toString(click_id))
                tags: [integrity]
      - name: browser_name
        description: "{{ doc('browser_name') }}"
      - name: browser_user_agent
        description: "{{ doc('browser_user_agent') }}"
      - name: browser_language
        description: "{{ doc('browser_language') }}"
      - name: properties
        description: "{{ doc('properties') }}"
      - name: page_url
        description: "{{ doc('page_url') }}"
      - name: page_url_path
        description: "{{ doc('page_url_path') }}"
      - name: referer_url
        description: "{{ doc('referer_url') }}"
      - name: referer_medium
        description: "{{ doc('referer_medium') }}"
      - name: utm_source
        description: "{{ doc('utm_source') }}"
      - name: utm_medium
        description: "{{ doc('utm_medium') }}"
      - name: utm_campaign
        description: "{{ doc('utm_campaign') }}"
      - name: utm_content
        description: "{{ doc('utm_content') }}"
      - name: landed_at
        description: When the event's first browser line landed.
      - name: is_streamed
        description: "{{ doc('is_streamed') }}"
      - name: dds_update_ts
        description: "{{ doc('dds_update_ts') }}"
      - name: ods_parse_errors
        description: "{{ doc('ods_parse_errors') }}"
      - name: event_name
        description: "{{ doc('event_name') }}"
      - name: is_server
        description: "{{ doc('is_server') }}"
