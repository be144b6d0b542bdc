models:
  - name: erased_event
    description: >-
      One row per event of an erased person that spoke of an order. It has what the books need, and
      no link to anyone. One with no type and no path had counted as an order before the erasure.
    columns:
      - name: row_key
        description: Its row of `table_row`.
      - name: id_key
        description: The order's id, as ids are compared.
      - name: order_id
        description: The order that it speaks of.
      - name: event_ts
        description: When it happened.
      - name: event_type
        description: Its type, by which a goal may fit it.
      - name: event_name
        description: The tracker's own name for that.
      - name: path_as_sent
        description: The page, if it is a page view.
      - name: properties
        description: Those of its properties that an order is made from, as JSON.
      - name: is_excluded
        description: Whether `exclusions.csv` names its host.
