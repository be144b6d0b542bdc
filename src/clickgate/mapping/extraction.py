"""SQL that reads a mapping's paths from a record, and parses each of its objects and lists once."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from clickhouse_connect.driver.binding import format_str as text
from clickhouse_connect.driver.binding import quote_identifier

from clickgate.mapping.definition import PRODUCT_FIELDS, Mapping
from clickgate.mapping.numbers import computed
from clickgate.mapping.paths import (
    FILE,
    RECORD,
    Step,
    as_regex,
    is_arithmetic,
    steps_of,
    template_parts,
)
from clickgate.mapping.rules import rule


@dataclass
class _Parse:
    """An object or a list of objects, with the keys that have been asked of it."""

    alias: str
    keys: list[str] = field(default_factory=list)

    def member(self, of: str, key: str) -> str:
        if key not in self.keys:
            self.keys.append(key)
        return f"tupleElement({of}, {self.keys.index(key) + 1})"


class Extraction:
    """Ask for the values first, and then for the query that selects them.

    ClickHouse copies an alias out wherever it is used, so each step names the one before only once.
    Nested subqueries would spare that, but 26.3 takes half a minute to plan them.
    """

    def __init__(self, mapping: Mapping) -> None:
        self._mapping = mapping
        self._parses: dict[tuple[str, str], _Parse] = {}
        self._named: dict[str, str] = {}
        self._groups: dict[str, list[str]] = defaultdict(list)
        self.fits_line_format = "false"
        if mapping.line_format:
            groups = self._match("if(startsWith(json, '{'), '', json)", mapping.line_format)
            self.fits_line_format = f"notEmpty({groups})"
        for source, regex in mapping.patterns.items():
            self._match(self.value(source), regex)

    def select(self, fields: dict[str, str], columns: str, records: str) -> str:
        json = rule("json_text", "raw")
        if order := self._mapping.columns:
            cells, asked = "splitByChar('\\t', raw)", self._object("json").keys
            used = ", ".join(
                f"{text(name)}, {cells}[{n}]" for n, name in enumerate(order, 1) if name in asked
            )
            filled = without_nulls(f"map({used})")
            json = f"if(length({cells}) = {len(order)}, toJSONString({filled}), {json})"
        steps = [f"{sql} as {alias}" for sql, alias in self._named.items()]
        for (source, shape), parse in self._parses.items():
            keys = ", ".join(f"{quote_identifier(key)} String" for key in parse.keys)
            steps.append(f"JSONExtract({source}, {text(shape.format(keys))}) as {parse.alias}")
        steps += [f"{sql} as {name}" for name, sql in fields.items()]
        return f"with {', '.join(steps)} select {columns} from (select *, {json} as json from {records})"

    def name(self, sql: str) -> str:
        return self._named.setdefault(sql, f"value_{len(self._named)}")

    def first(self, sources: list[str]) -> str:
        return self.name(first_filled([self.value(source) for source in sources] or ["''"]))

    def value(self, source: str) -> str:
        if source.startswith("="):
            filled = filled_in(source, self.value)
            return self.name(computed(filled) if is_arithmetic(source) else filled)
        if source in (RECORD, FILE):
            return "json" if source == RECORD else "lower(origin::String)"
        found = [self._follow(steps) for steps in _spellings(source)]
        return self.name(self._cleaned(first_filled(found)))

    def products(self) -> str:
        """As the JSON that an order's properties hold, or empty."""
        spec, lists = self._mapping.collections["products"], []
        for path in spec["from"]:
            parse, items = self._items(steps_of(path))
            members = ", ".join(
                f"'{name}', {self._of_item(parse, spec.get(name, []))}" for name in PRODUCT_FIELDS
            )
            listed = f"arrayMap(item -> map({members}), {items})"
            listed = f"arrayFilter(product -> product['product_id'] != '', {listed})"
            lists.append(f"ifNull(nullIf(toJSONString({listed}), '[]'), '')")
        return first_filled(lists)

    def members(self, name: str) -> str:
        """As a JSON object in the order of its names, or empty."""
        spec, objects = self._mapping.collections[name], []
        unwanted = text(as_regex(spec.get("without", [])))
        for path in spec["from"]:
            if "name" in spec:
                parse, items = self._items(steps_of(path))
                key = self._of_item(parse, spec["name"])
                value = f"toJSONString({self._of_item(parse, spec['value'])})"
            else:
                items = f"JSONExtractKeysAndValuesRaw({self.value(path)})"
                key, value = "item.1", "item.2"
            kept = f"arrayFilter(item -> not match({key}, {unwanted}), {items})"
            pairs = f"arrayMap(item -> toJSONString({key}) || ':' || {value}, {kept})"
            joined = f"nullIf(arrayStringConcat(arraySort({pairs}), ','), '')"
            objects.append(f"ifNull('{{' || {joined} || '}}', '')")
        return first_filled(objects)

    def _match(self, value: str, regex: str) -> str:
        groups = self.name(f"extractGroups({value}, {text(regex)})")
        for name, number in re.compile(regex).groupindex.items():
            self._groups[name].append(f"{groups}[{number}]")
        return groups

    def _cleaned(self, value: str) -> str:
        value = f"trimBoth({value})"
        for blank in self._mapping.blanks:
            value = f"ifNull(nullIf({value}, {text(blank)}), '')"
        return value

    def _parse(self, source: str, shape: str) -> _Parse:
        return self._parses.setdefault((source, shape), _Parse(f"parsed_{len(self._parses)}"))

    def _object(self, json: str) -> _Parse:
        return self._parse(json, "Tuple({})")

    def _follow(self, steps: list[Step]) -> str:
        """Each step gives text, so JSON that a cell holds as a string reads like any other."""
        *before, last = steps
        if before and before[-1].field:
            parse, items = self._items(before)
            value = parse.member(f"{items}[1]", last.key)
        else:
            parse = self._object(self._follow(before) if before else "json")
            value = parse.member(parse.alias, last.key)
        if not before and self._groups[last.key]:
            value = self.name(first_filled([*self._groups[last.key], value]))
        if last.position is None:
            return value
        return f"JSONExtract({value}, {last.position + 1}, 'String')"

    def _items(self, steps: list[Step]) -> tuple[_Parse, str]:
        """Those that the last step chooses, or all. An object is a list of one."""
        json = self._follow(steps)
        listed = f"replaceRegexpOne({json}, '(?s)^[{{].*', '[\\\\0]')"
        parse, last = self._parse(listed, "Array(Tuple({}))"), steps[-1]
        if not last.field:
            return parse, parse.alias
        own = parse.member("item", last.field)
        is_like = f"match({own}, {text(as_regex([last.value]))})"
        is_chosen = is_like if "*" in last.value else f"{own} = {text(last.value)}"
        return parse, self.name(f"arrayFilter(item -> {is_chosen}, {parse.alias})")

    def _of_item(self, parse: _Parse, paths: list[str]) -> str:
        values = []
        for first, *rest in (path.split(".") for path in paths):
            value = parse.member("item", first)
            nested = f"JSONExtract({value}, {', '.join(map(text, rest))}, 'String')"
            values.append(self._cleaned(nested if rest else value))
        return first_filled(values or ["''"])


def _spellings(path: str) -> list[list[Step]]:
    """A table's header is stored in lower case, and may spell a nested path as one name."""
    first, *rest = steps_of(path)
    spellings = [(first, *rest), (first._replace(key=first.key.lower()), *rest)]
    if not any(step.field for step in spellings[0]):
        spellings.append((Step(path.lower()),))
    return [list(steps) for steps in dict.fromkeys(spellings)]


def without_nulls(cells: str) -> str:
    """A row's map, with nothing for the NULL of Postgres, MySQL, ClickHouse and Snowflake."""
    nulls = ", ".join(map(text, (r"\N", r"\\N")))
    return f"mapApply((name, cell) -> (name, if(cell in ({nulls}), '', cell)), {cells})"


def filled_in(template: str, value_of: Callable[[str], str]) -> str:
    """Empty if one of its paths is, unless that ends with a question mark."""
    pieces = [
        text(part)
        if n % 2 == 0
        else value_of(part[:-1])
        if part.endswith("?")
        else f"nullIf({value_of(part)}, '')"
        for n, part in enumerate(template_parts(template))
    ]
    return f"ifNull(concat({', '.join(pieces)}, ''), '')"


def is_selected(selection: dict[str, list[str]], value_of: Callable[[str], str]) -> str:
    """Whether any of its paths has one of its values there. `*` is any value."""
    tests = [
        value_of(path) + (" != ''" if "*" in values else f" in ({', '.join(map(text, values))})")
        for path, values in selection.items()
    ]
    return f"({' or '.join(tests) or 'false'})"


def first_filled(values: list[str]) -> str:
    filled = "".join(f"nullIf({value}, ''), " for value in values[:-1])
    return f"coalesce({filled}{values[-1]})" if filled else values[-1]
