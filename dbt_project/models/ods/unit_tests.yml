unit_tests:
  - name: a_clean_line_beats_a_later_one_with_errors
    model: geo_by_click
    given:
      - input: ref('geo_line')
        format: csv
        rows: |
          geo_country,landed_at,origin_position,parse_errors,error_reason
          first,2025-01-01 00:00:00,9,[],
          second,2025-01-02 00:00:00,1,[],
          third,2025-01-02 00:00:00,2,[],
          faulty,2025-01-03 00:00:00,1,['invalid_geo_latitude'],
          rejected,2025-01-04 00:00:00,1,[],invalid_json
    expect:
      rows: [{ geo_country: third, line_count: 4 }]
