"""Keyed hashes of erased ids, and the SQL that looks for them in a value or a text.

A customer's id or address has no `kind`. The UUIDS have theirs, since event 2 is not device 2. Of the
other kinds, `later` marks an event that was kept out, `reused` a device or click that another customer
has taken over, `mention` an id that is sought within text, `order` an order of theirs, and `ip` an
address that only they had.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_query_value

from clickgate import project
from clickgate.common.settings import database
from clickgate.mapping.rules import rule
from clickgate.project.seeds import read_seed

UUID = "[0-9a-fA-F]{8}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{12}"
# Of an erasure's ids, the kinds that others may mention, and all that mark a line as the person's own.
NAMES = ("customer", "address", "name")
MARKS = (*NAMES, "device", "click", "event", "ip")
UUIDS = ("person", "device", "click", "session", "event")


def stored_keys() -> str:
    return f"{database('stg')}.erased_keys"


def ignored_ids() -> list[str]:
    file = project.root() / "dbt_project/seeds/ignored_ids.csv"
    rows = read_seed(file, ["id"]) if file.exists() else []
    return [cell.strip().lower() for row in rows for cell in row]


def is_distinctive(id_: str) -> str:
    """Within a text, any other id could be an amount or a word."""
    return f"(match({id_}, '^[\\\\w-]{{6,}}$') and match({id_}, '\\\\d') and match({id_}, '(?i)[a-z]'))"


@dataclass(frozen=True)
class Keys:
    # A table or a subquery with the column `key`.
    source: str = field(default_factory=stored_keys)
    secrets: str = ""
    # Whether any is of the kind `mention`. Else only e-mail addresses are sought, which is quicker.
    has_mentions: bool = True
    # While an erasure runs, the table with the ids themselves. It only makes the search quicker.
    ids: str = ""
    # False if it is known that no line has mentioned them but their own.
    are_in_text: bool = True

    @classmethod
    def of_all_erasures(cls, client: Client) -> "Keys | None":
        keys = cls()
        marker = keys.of("''", "mention")
        counts = f"select count(), countIf(key = {marker}) from {keys.source}"
        found, mentions = client.query(counts).result_rows[0]
        return cls(has_mentions=bool(mentions)) if found else None

    @property
    def are_all(self) -> bool:
        return self.source == stored_keys()

    def of(self, value: str, kind: str = "") -> str:
        """The same in any letter case, and for a UUID with or without its dashes."""
        text = _text(value)
        plain = f"if(match({text}, '^{UUID}$'), replaceAll({text}, '-', ''), {text})"
        return self._hash(f"'{kind}\\0' || {plain}" if kind else plain)

    def has(self, value: str, *kinds: str) -> str:
        """Formats up to 1.4 gave the UUIDS no kind."""
        is_plain = not kinds or "" in kinds or (self.are_all and not set(kinds).isdisjoint(UUIDS))
        tests = [self._is_stored(self.of(value, kind), "") for kind in kinds if kind]
        unkeyed = f"replaceAll({_text(value)}, '-', '')"
        return f"({' or '.join(tests + [self._is_stored(self.of(value), unkeyed)] * is_plain)})"

    def has_uuid(self, column: str, kinds: Sequence[str]) -> str:
        if not self.ids:
            return self.has(column, *kinds)
        own = f"select toUUID(id) from {self.ids} where has({list(kinds)}, kind)"
        return f"ifNull({column} in ({own}), false)"

    def has_line(self, line: str) -> str:
        """Formats up to 1.4 marked some lines whole."""
        return self._is_stored(self._hash(line), line) if self.are_all else "false"

    def is_customer(self, id_: str) -> str:
        return f"({_text(id_)} not in {format_query_value(('', *ignored_ids()))})"

    def may_be_in(self, text: str, kinds: Sequence[str] = NAMES) -> str:
        """A quick test that passes every text with one of the ids, however that is encoded."""
        if not self.ids:
            return "true"
        runs = "extractAll(splitByChar('@', lower(id))[1], '[a-z0-9]+')"
        needle = f"""multiIf(
            kind = 'ip', regexpQuoteMeta(id),
            match(id, '^([a-z0-9]{{1,5}}|[0-9]+)$'), '(^|[^a-z0-9])' || id || '($|[^a-z0-9])',
            arraySort(run -> -length(run), {runs})[1] || if(position(id, '@') > 0, '.*(@|40|&#)', '')
        )"""
        needles = f"select groupUniqArray('(?i)' || {needle}) from {self.ids} where has({list(kinds)}, kind)"
        return f"multiMatchAny({text}, ({needles}))"

    def names_any(self, text: str) -> str:
        """By its bytes, so that a broken line is found too."""
        by_id = f"arrayExists(id -> {self.has('id', '', *UUIDS)}, extractAll({text}, '{UUID}'))"
        return f"({by_id} or {self.are_mentioned(text)})"

    def are_mentioned(self, text: str) -> str:
        may_have = f"multiSearchAny({text}, ['@', '%40', '%25', 'u0040', '&#'])"
        words = f"extractAll({text}, {self._word})"
        found = f"arrayExists(word -> {self._is_theirs('word')}, {words})"
        return found if self.has_mentions else f"({may_have} and {found})"

    def redacted(self, text: str) -> str:
        """Word by word, since ann@x.org must stay within joann@x.org.

        Each gets a stand-in of its own, or two order ids that differ only by an address would become one.
        """
        escape = f"extract(word, '(?i)^(?:{rule('escape_regex')})')"
        stand_in = (
            f"arrayMap(own -> 'erased-' || lower(hex(left({self.of('own', 'stand-in')}, 6))) "
            f"|| if(position(own, '@') > 0, '@redacted.invalid', ''), [{_decoded('word')}])[1]"
        )
        shown = f"if(word != '' and {self._is_theirs('word')}, {escape} || {stand_in}, word)"
        gaps, words = f"splitByRegexp({self._word}, {text})", f"extractAll({text}, {self._word})"
        return f"arrayStringConcat(arrayMap((gap, word) -> gap || {shown}, {gaps}, arrayPushBack({words}, '')))"

    @property
    def _word(self) -> str:
        token = "|[\\\\w-]*\\\\d[\\\\w-]*" * self.has_mentions
        return f"'(?i)(?:{rule('escape_regex')})?(?:{rule('address_regex')}{token})'"

    def _is_theirs(self, word: str) -> str:
        # Where the @ is encoded, a + may be a space. And .csv may follow, but .au makes another address.
        readings = f"""[
            found, lowerUTF8(found), if(position({word}, '@') = 0, splitByChar('+', found)[-1], ''),
            extract(found, '^(.*@.*[.].*)[.][^.]{{3}}'), extract(found, '^(.*@.*?[.].*?)[.][^.]{{3}}')
        ]"""
        by_address = (
            f"arrayExists(found -> arrayExists(address -> {self.has('address')}, {readings}), "
            f"[extract({_decoded(word)}, '(?i){rule('address_regex')}')])"
        )
        if not self.has_mentions:
            return by_address
        return f"if(match({word}, '@|40|&#') and {by_address}, true, {self.has(_bare(word), 'mention')})"

    def _hash(self, text: str) -> str:
        return rule("keyed_hash", text, self.secrets)

    def _is_stored(self, key: str, unkeyed: str) -> str:
        """Format 1.0 stored hashes without the secret."""
        stored = f"(select key from {self.source})"
        older = f" or sipHash128({unkeyed}) in {stored}" if unkeyed and self.are_all else ""
        return f"({key} in {stored}{older})"


def _text(value: str) -> str:
    return f"lower(trimBoth(ifNull(toString({value}), '')))"


def _bare(word: str) -> str:
    return f"replaceRegexpOne({word}, '(?i)^(?:{rule('escape_regex')})', '')"


def _decoded(word: str) -> str:
    text = f"""JSONExtractString('"' || replaceRegexpOne({_bare(word)}, '(?i)&#(0*64|x0*40);', '@') || '"')"""
    return f"decodeURLComponent(decodeURLComponent(decodeURLComponent({text})))"
