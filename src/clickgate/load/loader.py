"""One load: every file that is new lands once, and a refused file leaves nothing behind."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from itertools import count, islice
from pathlib import Path

import xxhash
from clickhouse_connect.driver import Client
from rich.progress import DownloadColumn, Progress

from clickgate import project
from clickgate.common import settings
from clickgate.common.errors import Refused
from clickgate.common.terminal import messages
from clickgate.load import kinds, lines
from clickgate.load.copies import drop_repeats
from clickgate.load.discovery import find_files, sources_in, stream_of
from clickgate.load.files import File
from clickgate.load.landing import Landing
from clickgate.load.ledger import Ledger, LoadedFile, Unloaded, line_hash
from clickgate.load.lock import load_lock
from clickgate.load.places import Place
from clickgate.load.recognition import suggest_mapping
from clickgate.load.records import hash_of, is_one_record_a_line, send_table
from clickgate.load.seen import SeenFiles
from clickgate.load.sorting import Group, beside_streams, sort_files
from clickgate.load.sources import RECORDS, Source
from clickgate.load.warnings import warnings_of
from clickgate.mapping import store
from clickgate.mapping.definition import Mapping
from clickgate.mapping.rules import rule
from clickgate.tables import lists


@dataclass
class LoadReport:
    are_records: bool = False
    lines: Counter[str] = field(default_factory=Counter)
    files_loaded: int = 0
    files_with_nothing_new: int = 0
    # Erased people's own lines, and those that landed without a mention of one.
    erased: int = 0
    redacted: int = 0
    refusals: list[str] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    # Those that a later load must read again, to say why they stay out.
    kept_out: set[File] = field(default_factory=set)
    left: set[File] = field(default_factory=set)
    # What the files that came with no mapping were taken for.
    recognised: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        of_streams = sum(self.lines[stream] for stream in settings.STREAMS)
        per_stream = ", ".join(f"{stream} {self.lines[stream]:,}" for stream in settings.STREAMS)
        counts = [f"{of_streams:,} lines ({per_stream})"] * bool(of_streams or not self.are_records)
        counts += [f"{self.lines.total() - of_streams:,} records"] * self.are_records
        summary = (
            f"Landed {' and '.join(counts)}. Files: {self.files_loaded} loaded, "
            f"{self.files_with_nothing_new} with nothing new, {len(self.refusals)} refused."
        )
        if self.erased or self.redacted:
            summary += (
                f" Of erased people: {self.erased:,} kept out, {self.redacted:,} landed redacted."
            )
        return "\n".join([*self.recognised, summary])

    def raise_refusals(self) -> None:
        if self.refusals:
            raise Refused("\n".join(f"Refused {refusal}" for refusal in self.refusals))


def prepare(client: Client, mapping: Mapping | None = None, given_as: str = "") -> None:
    """`given_as` is the mapping's name or file, as the user wrote it."""
    if mapping:
        store.refuse_if_changed(client, mapping, given_as)
        store.warn_if_outdated(client)
    # Plain dbt may be what runs next.
    lists.store(client)
    project.remember_first(client)


def load(
    client: Client,
    paths: Sequence[Path | Place],
    mapping: Mapping | None = None,
    day: date | None = None,
    again: bool = False,
    account: str = "",
) -> LoadReport:
    """With no mapping, each file is read as what it is.

    `day` is the date of a table's rows, in place of the one in its path.
    With `again`, every file is read, and what was unloaded lands too.
    """
    places = [path if isinstance(path, Place) else Place(str(path)) for path in paths]
    read_as = f"{mapping.name if mapping else ''} {day or ''} {account}".strip()
    seen, report = SeenFiles(client, places[0].feed, read_as), LoadReport()
    groups = plan(places, mapping, report, (lambda files: files) if again else seen.changed)
    # Once at least, since taking the lock finishes what a dead load has left.
    for group in groups or [Group(None)]:
        own = group.mapping and store.with_loaded_ids(client, group.mapping.for_account(account))
        if own and group.mapping and (account or not mapping):
            store.refuse_if_changed(
                client, group.mapping.for_account(account), group.mapping.short_name
            )
        with load_lock(client) as lock_table, Landing(client, own) as landing:
            if group.files:
                ledger = Ledger(client, again=again)
                _Sender(landing, ledger, own, day).send_all(group.files, report)
                if own and ledger.added:
                    store.remember(client, own)
                ledger.commit(lock_table)
                landing.publish()
    # By hand, each load says again why an unloaded file stays out.
    unseen = report.left | (set() if places[0].feed else report.kept_out)
    seen.add(list({file for group in groups for file in group.files} - unseen))
    return report


def plan(
    places: Sequence[Place],
    mapping: Mapping | None,
    report: LoadReport,
    to_read: Callable[[list[File]], list[File]] = list,
) -> list[Group]:
    """The files that `to_read` chooses, by their mapping. The report gets what is known by then."""
    found: list[File] = []
    bystanders: set[File] = set()
    for place in places:
        files, refusals = find_files([place], mapping)
        found += files
        report.refusals += refusals
        bystanders |= beside_streams(files)
    files = to_read(found)
    report.files_with_nothing_new += len(found) - len(files)
    if mapping:
        report.are_records = True
        return [Group(mapping, {file: set() for file in files})] * bool(files)
    sorting = sort_files(files, bystanders)
    report.are_records = any(sorting.groups) or not any(stream_of(file.name) for file in found)
    report.refusals += sorting.refusals
    report.left |= sorting.left
    report.files_with_nothing_new += sorting.empty
    for group in sorting.groups.values():
        if own := group.mapping:
            origins = sorted(origin for own in group.files.values() for origin in own)
            what = f"{own.short_name} ({own.kind or 'events'})" if own.recognised_by else own.kind
            report.recognised.append(f"Taken for {what}: {_a_few(origins)}")
    if tables := sorting.tables_passed_over:
        report.notes.add(
            f"Passed over among the streams' files: {_a_few(tables)}. Load such tables by their own path."
        )
    return list(sorting.groups.values())


def _a_few(origins: list[str]) -> str:
    names = ", ".join(origin.rpartition("/")[2] for origin in origins[:3])
    return names + f" and {len(origins) - 3:,} more" * (len(origins) > 3)


@contextmanager
def trial_load(client: Client, group: Group, report: LoadReport) -> Iterator[dict[str, str]]:
    """The start of the first few files in scratch tables, by stream. STG is not touched."""
    sample = {
        file: group.files[file]
        for stream in ("", *settings.STREAMS)
        for file in [file for file in group.files if file.name.lower().startswith(stream)][:3]
    }
    with load_lock(client), Landing(client, group.mapping) as landing:
        try:
            ledger = Ledger(client, forgetful=True)
            _Sender(landing, ledger, group.mapping, max_blocks=4).send_all(sample, report)
            yield landing.scratch if any(file.lines for file in ledger.added) else {}
        finally:
            landing.discard()


@dataclass
class _Sender:
    landing: Landing
    ledger: Ledger
    mapping: Mapping | None
    day: date | None = None
    max_blocks: int | None = None

    def send_all(self, files: dict[File, set[str]], report: LoadReport) -> None:
        now = self.landing.client.query("select now64(6, 'UTC')").result_rows[0][0]
        # At the start of a slot, by which the models know the files that landed together.
        wait_us = -now.microsecond % int(rule("load_slot_us")) or int(rule("load_slot_us"))
        time.sleep(wait_us / 1e6)
        now += timedelta(microseconds=wait_us)
        # Each source is a batch of its own, and a later one's version of a key wins.
        stamps = (now.replace(tzinfo=UTC) + timedelta(microseconds=n) for n in count())
        batches: dict[datetime, File] = {}
        refused: list[datetime] = []
        with Progress(*Progress.get_default_columns(), DownloadColumn(), console=messages) as bar:
            task = bar.add_task("Loading", total=sum(file.size for file in files))
            done = 0

            def on_position(position: int) -> None:
                bar.update(task, completed=done + min(position, file.size))

            for file, origins in files.items():
                for source in self._sources_in(file, origins, report):
                    batches[landed_at := next(stamps)] = file
                    try:
                        self._add(source, landed_at, on_position)
                    except Unloaded:
                        report.kept_out.add(file)
                        report.notes.add(
                            f"{source.origin} stays out, since its content was unloaded. "
                            "`clickgate load --again` brings it back."
                        )
                    except Refused as refusal:
                        report.refusals.append(str(refusal))
                        refused.append(landed_at)
                done += file.size
                on_position(0)
            refused += self._refuse_unreadable_tables(report)
            erased = self.landing.finish(refused)
        with_lines = [loaded for loaded in self.ledger.added if loaded.lines]
        for loaded in with_lines:
            report.lines[loaded.stream] += loaded.lines
        kind = self.mapping.kind if self.mapping else ""
        for stream in {loaded.stream for loaded in with_lines}:
            report.lines[stream] -= erased[settings.TABLES if kind else stream]
            report.erased += erased[settings.TABLES if kind else stream]
        report.redacted += erased["redacted"]
        report.files_loaded += len(with_lines)
        report.files_with_nothing_new += len(batches) - len(refused) - len(with_lines)
        report.notes |= warnings_of(self.landing, self.mapping)
        report.left |= {batches[landed_at] for landed_at in refused}

    def _sources_in(self, file: File, origins: set[str], report: LoadReport) -> Iterator[Source]:
        try:
            with file.on_disk() as path:
                for source in sources_in(file, path, self.mapping):
                    if not origins or source.origin in origins:
                        yield source
        except Refused as refusal:
            report.refusals.append(str(refusal))
            report.left.add(file)

    def _add(self, source: Source, landed_at: datetime, on_position: Callable[[int], None]) -> None:
        if self.mapping and self.mapping.kind:
            file = self._send_kind(source, self.mapping, landed_at, on_position)
        else:
            file = self._send(source, landed_at, on_position)
        if file and self.ledger.has_longer(file):
            file = replace(file, lines=drop_repeats(self.landing, file, self.ledger.added))
        # A copy too, which could no longer be told once the log has been edited.
        if file:
            self.ledger.add(file)

    def _refuse_unreadable_tables(self, report: LoadReport) -> list[datetime]:
        """Takes them off the ledger, and gives their batches."""
        sent = self.ledger.added
        if not (self.mapping and self.mapping.kind and sent):
            return []
        self.landing.flush()
        records = self.landing.scratch[RECORDS]
        refusals, notes = kinds.check_files(self.landing.client, self.mapping, records)
        report.notes |= notes
        refused = [file for file in sent if file.origin in refusals]
        self.ledger.added = [file for file in sent if file.origin not in refusals]
        report.refusals += [refusals[origin] for origin in sorted({f.origin for f in refused})]
        return [file.landed_at for file in refused]

    def _send_kind(
        self,
        source: Source,
        mapping: Mapping,
        landed_at: datetime,
        on_position: Callable[[int], None],
    ) -> LoadedFile | None:
        """Always whole: the same rows under another date say that nothing has changed, or changed back."""
        day = self.landing.day = self.day or kinds.date_in(source.origin)
        content_hash, _ = hash_of(source)
        filed_under = f"{content_hash} {day}" if day else content_hash
        if account := mapping.defaults.get("account"):
            filed_under += f" {line_hash(account.encode())}"
        if self.ledger.has_table(mapping.kind, source.origin, content_hash, filed_under):
            return None
        afresh = replace(self, ledger=Ledger(self.landing.client, forgetful=True))
        file = afresh._send(source, landed_at, on_position)
        return file and replace(
            file, stream=mapping.kind, first_line_hash=filed_under, content_hash=content_hash
        )

    def _send(
        self, source: Source, landed_at: datetime, on_position: Callable[[int], None]
    ) -> LoadedFile | None:
        if self.mapping and not is_one_record_a_line(source, self.mapping):
            return send_table(
                source, self.mapping, landed_at, self.ledger, self.landing, on_position
            )

        def blocks() -> Iterator[bytes]:
            with source.open(on_position) as read:
                yield from islice(lines.whole_lines(read), self.max_blocks)

        first_line = probe(source, blocks(), self.mapping)
        if first_line is None:
            return None
        skip, _ = self.ledger.loaded_start(source, first_line, blocks())
        origin = source.origin
        digest = xxhash.xxh3_128()
        size = lines_before = landed = 0
        for block in blocks():
            digest.update(block)
            known = lines.known_bytes(block, skip - size)
            size += len(block)
            lines_before += block.count(b"\n", 0, known)
            table, line_count = lines.numbered(block[known:], lines_before)
            lines_before += line_count
            if table.num_rows:
                self.landing.add(source.stream, origin, landed_at, table)
                landed += table.num_rows
        if not landed:
            return None
        return LoadedFile(
            source.stream,
            origin,
            line_hash(first_line),
            digest.hexdigest(),
            size,
            landed,
            landed_at,
        )


def probe(source: Source, blocks: Iterator[bytes], mapping: Mapping | None = None) -> bytes | None:
    """The first line, or None if there is none. Refuses a file that is not JSON Lines."""
    seen: list[bytes] = []
    for block in blocks:
        for line in lines.first_lines(block, lines.PROBED_LINES - len(seen)):
            seen.append(line[:1024])
            if lines.is_json_object(line) or (mapping and mapping.reads_line(line)):
                return seen[0]
        if len(seen) == lines.PROBED_LINES:
            break
    if seen:
        raise Refused(
            f"{source.origin}: no JSON object in its first {lines.PROBED_LINES} lines. "
            "It must be UTF-8 text with one whole JSON object on each line; "
            f"it starts with {seen[0][:40]!r}.{suggest_mapping(source, mapping)}"
        )
    return None
