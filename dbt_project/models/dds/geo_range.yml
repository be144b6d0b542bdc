models:
  - name: geo_range
    description: >-
      One row per address range of the newest geo database. IPv4 and IPv6 each have their newest
      file.
    columns:
      - name: kind
        description: Always `geoip`. The ranges are rebuilt together.
      - name: start_ip
        description: "{{ doc('start_ip') }}"
      - name: end_ip
        description: "{{ doc('end_ip') }}"
      - name: geo_country
        description: "{{ doc('geo_country') }}"
      - name: geo_region_name
        description: "{{ doc('geo_region_name') }}"
