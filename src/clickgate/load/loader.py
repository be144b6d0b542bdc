"""One load: every file that is new lands once, and a refused file leaves nothing behind."""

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
from clickgate.load.advice import suggest_mapping
from clickgate.load.copies import drop_repeats
from clickgate.load.discovery import find_files, sources_in
from clickgate.load.files import File
from clickgate.load.landing import Landing
from clickgate.load.ledger import Ledger, LoadedFile, Unloaded, line_hash
from clickgate.load.lock import load_lock
from clickgate.load.places import Place
from clickgate.load.records import hash_of, is_one_record_a_line, send_table
from clickgate.load.seen import SeenFiles
from clickgate.load.sources import RECORDS, Source
from clickgate.load.warnings import warnings_of
from clickgate.mapping import store
from clickgate.mapping.definition import Mapping
from clickgate.tables import lists


@dataclass
class LoadReport:
    are_records: bool = False
    lines: Counter[str] = field(default_factory=Counter)
    files_loaded: int = 0
    files_with_nothing_new: int = 0
    refusals: list[str] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    kept_out: set[File] = field(default_factory=set)

    def __str__(self) -> str:
        per_stream = ", ".join(f"{stream} {self.lines[stream]:,}" for stream in settings.STREAMS)
        return (
            f"Landed {self.lines.total():,} {'records' if self.are_records else f'lines ({per_stream})'}. "
            f"Files: {self.files_loaded} loaded, {self.files_with_nothing_new} with nothing new, "
            f"{len(self.refusals)} refused."
        )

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
) -> LoadReport:
    """`day` is the date of a table's rows, in place of the one in its path.

    With `again`, every file is read, and what was unloaded lands too.
    """
    places = [path if isinstance(path, Place) else Place(str(path)) for path in paths]
    files, refusals = find_files(places, mapping)
    report = LoadReport(are_records=bool(mapping), refusals=refusals)
    seen = SeenFiles(
        client, places[0].feed, f"{mapping.name if mapping else ''} {day or ''}".strip()
    )
    with load_lock(client) as lock_table, Landing(client, mapping) as landing:
        changed = files if again else seen.changed(files)
        report.files_with_nothing_new = len(files) - len(changed)
        if changed:
            ledger = Ledger(client, again=again)
            read = _Sender(landing, ledger, mapping, day).send_all(changed, report)
            if mapping and ledger.added:
                store.remember(client, mapping)
            ledger.commit(lock_table)
            landing.publish()
            # By hand, each load says again why an unloaded file stays out.
            seen.add([file for file in read if places[0].feed or file not in report.kept_out])
    return report


@contextmanager
def trial_load(
    client: Client, places: Sequence[Place], mapping: Mapping | None
) -> Iterator[tuple[dict[str, str], LoadReport]]:
    """The start of the first few files in scratch tables, by stream. STG is not touched."""
    files, refusals = find_files(places, mapping)
    report = LoadReport(refusals=refusals)
    sample = {
        file: None
        for stream in ("", *settings.STREAMS)
        for file in [file for file in files if file.name.lower().startswith(stream)][:3]
    }
    with load_lock(client), Landing(client, mapping) as landing:
        try:
            sender = _Sender(landing, Ledger(client, forgetful=True), mapping, max_blocks=4)
            sender.send_all(list(sample), report)
            yield landing.scratch, report
        finally:
            landing.discard()


@dataclass
class _Sender:
    landing: Landing
    ledger: Ledger
    mapping: Mapping | None
    day: date | None = None
    max_blocks: int | None = None

    def send_all(self, files: list[File], report: LoadReport) -> list[File]:
        """Gives the files of which nothing was refused."""
        now = self.landing.client.query("select now64(6, 'UTC')").result_rows[0][0]
        # Each source is a batch of its own, and a later one's version of a key wins.
        stamps = (now.replace(tzinfo=UTC) + timedelta(microseconds=n) for n in count())
        batches: dict[datetime, File] = {}
        refused: list[datetime] = []
        with Progress(*Progress.get_default_columns(), DownloadColumn(), console=messages) as bar:
            task = bar.add_task("Loading", total=sum(file.size for file in files))
            done = 0

            def on_position(position: int) -> None:
                bar.update(task, completed=done + min(position, file.size))

            for file in files:
                for source in self._sources_in(file, report):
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
            self.landing.finish(refused)
        for loaded in self.ledger.added:
            if loaded.lines:
                report.lines[loaded.stream] += loaded.lines
                report.files_loaded += 1
        report.files_with_nothing_new += len(batches) - len(refused) - report.files_loaded
        report.notes |= warnings_of(self.landing, self.mapping)
        return list(set(batches.values()) - {batches[landed_at] for landed_at in refused})

    def _sources_in(self, file: File, report: LoadReport) -> Iterator[Source]:
        try:
            with file.on_disk() as path:
                yield from sources_in(file, path, self.mapping)
        except Refused as refusal:
            report.refusals.append(str(refusal))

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
        refusals, report.notes = kinds.check_files(self.landing.client, self.mapping, records)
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
