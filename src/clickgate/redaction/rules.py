"""Which raw line is an erased person's, by that line alone, and what stays of their orders."""

from collections.abc import Callable
from dataclasses import dataclass

from clickhouse_connect.driver.binding import format_query_value, format_str

from clickgate.mapping.rules import rule
from clickgate.mapping.sql import stable_uuid
from clickgate.redaction.keys import Keys


def field(name: str) -> str:
    """Of `raw`, as ODS reads it."""
    return f"trimBoth(JSONExtract({rule('json_text', 'raw')}, '{name}', 'String'))"


@dataclass(frozen=True)
class Rules:
    keys: Keys
    # The SQL for a field, by its name.
    get: Callable[[str], str] = field

    def by_stream(self) -> dict[str, str]:
        own = {
            "device": self.is_their_device_line(),
            "browser": f"{self.is_their_event()} or {self._was_sent_by_them()} or {self._by_click()}",
            "location": self.is_their_event(),
            "geo": self._by_click(),
            "table": self._is_their_row(),
        }
        return {stream: f"({theirs} or {self._by_bytes()})" for stream, theirs in own.items()}

    def is_their_call(self) -> str:
        """Of a record that a mapping has read."""
        return (
            f"({self.is_their_event()} or {self._was_sent_by_them()} or {self.is_their_device_line()} "
            f"or {self.keys.has_line('raw')} or not is_readable and {self.keys.names_any('raw')})"
        )

    def _by_bytes(self) -> str:
        ip = (
            f"arrayExists(word -> {self.keys.has('word', 'ip')}, extractAll(raw, '[0-9a-fA-F.:]+'))"
        )
        is_broken = f"not isValidJSON({rule('json_text', 'raw')})"
        return (
            f"{self.keys.has_line('raw')} or {is_broken} and ({self.keys.names_any('raw')} or {ip})"
        )

    def is_their_event(self) -> str:
        return self.keys.has(self.get("event_id"), "event", "later")

    def _was_sent_by_them(self) -> str:
        """By the id that the event had before a mapping with `ids_per_device` gave it another."""
        return self.keys.has(self.get("sent_id"), "event")

    def is_their_device_line(self) -> str:
        """One that names another customer never is."""
        is_anonymous = f"not {self.names_another()}"
        return (
            f"({self.keys.has(self.get('user_custom_id'))} or {self.keys.has(self.get('previous_id'))} "
            f"or {is_anonymous} and ({self._is_still_theirs(self.device(), 'device')} or {self._by_click()}))"
        )

    def names_another(self) -> str:
        """A single id that is the device's too may be anonymous."""
        customer = self.get("user_custom_id")
        return (
            f"({self.keys.is_customer(customer)} and not {self.keys.has(customer)} "
            f"and {stable_uuid(customer)} != {self.get('user_domain_id')})"
        )

    def device(self) -> str:
        return f"if({self.get('user_domain_id')} = '', {self.get('click_id')}, {self.get('user_domain_id')})"

    def reused(self, lines: str) -> str:
        """A query for the keys that give an erased device or click to the customer who now names it."""
        ids = {"device": self.device(), "click": self.get("click_id")}
        theirs = ", ".join(
            f"if({self._is_still_theirs(ids[kind], kind)}, {ids[kind]}, '')" for kind in ids
        )
        return (
            f"select distinct {self.keys.of('id', 'reused')} as key from ("
            f"select arrayJoin([{theirs}]) as id from {lines} where {self.names_another()}) where id != ''"
        )

    def has_new_order(self) -> str:
        """Of a browser line of theirs. The erasure itself has dealt with the events that it knew."""
        event, properties = self.get("event_id"), self.get("properties")
        return (
            f"({rule('is_uuid', event)} and not {self.keys.has(event, 'event')} "
            f"and not {self._was_sent_by_them()} "
            f"and ({rule('property', properties, 'order_id')} != '' or {rule('revenue_text', properties)} != '' "
            f"or {rule('is_refund', self.get('event_type'), properties)}))"
        )

    def new_order(self, url: str, path: str) -> str:
        """The models will judge it, so it keeps what goals and exclusions look at."""
        get = self.get
        stated, received = get("event_timestamp"), get("server_received_at")
        page = rule("path_as_sent", f"nullIf({path}, '')", f"nullIf({url}, '')")
        line = order_line(
            f"toUUIDOrZero({get('event_id')})",
            f"if({stated} = '', {received}, {stated})",
            get("properties"),
            event_type=f"if({get('event_type')} = '', '(none)', {get('event_type')})",
            event_name=get("event_name"),
            page_url=f"domainRFC({url})",
            page_url_path=f"if({rule('is_pageview', get('event_type'))}, ifNull({page}, ''), '')",
        )
        return self.keys.redacted(line)

    def _by_click(self) -> str:
        """A mapping makes one click of all that looks alike, so a later visitor may repeat it."""
        is_own = "mapping = '' and " * self.keys.are_all
        return f"({is_own}{self._is_still_theirs(self.get('click_id'), 'click')})"

    def _is_still_theirs(self, id_: str, kind: str) -> str:
        return f"({self.keys.has(id_, kind)} and not {self.keys.has(id_, 'reused')})"

    def _is_their_row(self) -> str:
        """An order that they were tracked placing may come later, under another id of theirs or none."""
        customer = self.get("customer_id")
        order = f"{self.get('account')} || '/' || {rule('id_key', self.get('order_id'))}"
        return (
            f"({self.keys.has(customer)} or {self.get('kind')} = 'orders' and {self.get('is_erased')} = '' "
            f"and {self.keys.has(order, 'order')})"
        )


def order_line(event_id: str, at: str, properties: str, **more: str) -> str:
    """A line for table_raw with what an event says of an order, which dds.erased_event reads."""
    items = f"JSONExtractArrayRaw({rule('property', properties, 'products')})"
    products = (
        f"'[' || arrayStringConcat(arrayMap(item -> {_of_order('item')}, {items}), ',') || ']'"
    )
    event = {"properties": _of_order(properties, f"[('products', {products})]"), **more}
    members = ", ".join(f"'{name}', toString({value})" for name, value in event.items())
    return (
        f"toJSONString(map('kind', 'erased_orders', 'order_id', {rule('own_order_id', event_id)}, "
        f"'ordered_at', {at}, 'erased_event', toJSONString(map({members}))))"
    )


def _of_order(json: str, more: str = "[]") -> str:
    names = format_query_value(rule("order_properties").split())
    kept = f"arrayFilter(pair -> has({names}, pair.1), JSONExtractKeysAndValuesRaw({json}))"
    members = (
        f"arrayMap(pair -> toJSONString(pair.1) || ':' || pair.2, arrayConcat({kept}, {more}))"
    )
    return f"'{{' || arrayStringConcat({members}, ',') || '}}'"


def unlinked(line: str) -> str:
    """An order's line without its customer."""
    customer = format_str(r',"customer_id":"(?:[^"\\]|\\.)*"')
    mark = format_str('{"is_erased":"true",')
    return f"replaceRegexpOne(replaceRegexpOne({line}, {customer}, ''), '^[{{]', {mark})"
