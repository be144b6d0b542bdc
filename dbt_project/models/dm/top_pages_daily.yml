models:
  - name: top_pages_daily
    description: One row per day and page. A view counts on the day that its session started.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: page_url_path
        description: "{{ doc('page_url_path') }}"
      - name: views
        description: Events of type `pageview` on the page.
      - name: entries
        description: Sessions whose first event was on the page.
      - name: exits
        description: Sessions whose last event was on the page.
