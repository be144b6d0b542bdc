models:
  - name: location_event
    description: >-
      One row per `event_id` of the location stream. A line without errors beats one with, then
      the line that landed later wins.
    data_tests:
      - lines_add_up:
          name: lines_add_up_location
          description: Landed = accepted + duplicate + rejected.
          arguments:
            landed: source('stg', 'location_raw')
            lines: ref('location_line')
            accepted: ref('location_repeat')
            rejected: ref('location_event_errors')
            only_repeats: true
          config: { tags: [integrity] }
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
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
      - name: is_provisional
        description: "{{ doc('is_provisional') }}"
      - name: parse_errors
        description: "{{ doc('parse_errors') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_partition
        description: "{{ doc('origin_partition') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
      - name: line_count
        description: "{{ doc('line_count') }}"
      - name: first_landed_at
        description: "{{ doc('first_landed_at') }}"
      - name: is_streamed
        description: "{{ doc('is_streamed') }}"
