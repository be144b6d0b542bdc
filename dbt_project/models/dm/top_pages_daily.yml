models:
  - name: top_pages_daily
    description: One row per day and page. A view counts on the day that its session started.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: page_url_path
        description: "{{ doc('normal_path') }}"
      - name: views
        description: Page and screen views of the page.
      - name: entries
        description: Sessions whose `entry_page` it is.
      - name: exits
        description: Sessions whose last event was on the page.
