"""One warehouse's run of faults. The seed fixes each choice; the machine decides the races."""

import gzip
import json
import random
import re
import signal
import threading
import time

from clickgate.common.settings import STREAMS
from tests.fault_run.feed import Feed, customers_of_orders, names_in, records
from tests.support.oracle import assert_marts_are_right
from tests.support.tripwire import Tripwire
from tests.support.warehouse import Warehouse

FAULTS_PER_COMPARISON = 15
FIRST_DAYS = 3
# About how many statements each command sends.
STATEMENTS = {"load": 45, "build": 500, "erase": 1300, "publish": 115, "rollback": 90}
STATEMENTS["load the books"] = 150


class Episode:
    def __init__(self, folder, seed):
        self.seed, self.dice = seed, random.Random(seed)
        self.project, self.feed = folder / "shop", Feed(folder, seed)
        self.warehouse = Warehouse(folder / "home", CLICKGATE_PROJECT=str(self.project))
        self.loaded, self.held_back = [], []
        self.history, self.comparisons, self.lines = [], 0, 0
        self.erased_in_totals = 0

    def make_project(self):
        self.warehouse.run("init", self.project)
        # Every other warehouse goes by keys and indexes, as one with large tables would.
        variables = {"reporting_currency": "EUR"} | (
            {"small_table_rows": 0} if self.seed % 2 else {}
        )
        config = self.project / "dbt_project/dbt_project.yml"
        for name, value in variables.items():
            text, found = re.subn(rf"(?m)^  {name}: .*", f"  {name}: {value}", config.read_text())
            assert found == 1, name
            config.write_text(text)

    def run(self, faults):
        weights = {
            self.interrupted_load: 5,
            self.interrupted_books: 2,
            self.interrupted_build: 4,
            self.replay: 3,
            self.late_batch: 2,
            self.dirty_batch: 3,
            self.half_written_log: 3,
            self.erasure: 1,
            self.two_at_once: 3,
        }
        self.make_project()
        # Enough for every mart to have rows, and a release to roll back to.
        for _ in range(FIRST_DAYS):
            self.load(self.new_day())
        self.load_books()
        self.warehouse.run("build")
        while len(self.history) < faults:
            due = min(len(self.history) + FAULTS_PER_COMPARISON, faults)
            while len(self.history) < due:
                self.dice.choices(list(weights), list(weights.values()))[0]()
            self.compare()
            self.interrupted_switches()
            print(f"{self.seed}: {len(self.history)} faults, no difference", flush=True)

    def compare(self):
        while self.held_back:
            self.load(self.feed.send(self.held_back.pop()))
        self.load_books()
        self.warehouse.run("build")
        assert list(self.feed.unaccounted(self.warehouse)) == []
        kept = {stream: self.feed.kept(stream) for stream in STREAMS}
        for stream, lines in kept.items():
            assert self.warehouse.count(f"ods.{stream}_line") == len(lines), stream
        erased = self.feed.write({"browser": self.feed.erased_events()})
        books = self.feed.books.folder
        assert_marts_are_right(self.warehouse, [self.feed.write(kept)], books, "EUR", [erased])
        self.comparisons, self.erased_in_totals = self.comparisons + 1, 0
        self.lines = sum(map(len, kept.values()))

    def load(self, folder):
        self.warehouse.run("load", folder)
        self.loaded.append(folder)

    def load_books(self, is_interrupted=False):
        (self.project / "sources.yml").write_text(self.feed.books.as_feeds())
        if is_interrupted:
            self.interrupt("load")
        self.warehouse.run("load")

    def new_day(self):
        return self.feed.send(self.feed.next_day())

    def interrupt(self, *command, meanwhile=None):
        """Kill it or the engine, or pause it past its lock, soon after a random statement."""
        fault = self.dice.choice(["killed"] * 3 + ["engine killed"] * 2 + ["paused"])
        name = "load the books" if command == ("load",) else command[0]
        statement, delay_s = self.dice.randrange(STATEMENTS[name]), self.dice.random() / 50
        has_struck = threading.Event()

        def strike():
            if not reader.is_alive():
                return
            if fault == "engine killed":
                self.warehouse.kill_engine()
            else:
                process.send_signal(signal.SIGSTOP if fault == "paused" else signal.SIGKILL)
            has_struck.set()

        with Tripwire(self.warehouse.server) as wire:
            timer = threading.Timer(delay_s, strike)
            wire.arm("", timer.start, after=statement)
            process = self.warehouse.fork(*command, **wire.environment)
            reader = threading.Thread(target=process.communicate)
            reader.start()
            while reader.is_alive() and not has_struck.is_set():
                time.sleep(0.05)
            if wire.tripped.wait(1):
                timer.join()
            if has_struck.is_set() and fault == "paused":
                self.warehouse.run("load", self.new_day())
                self.warehouse.run(*(meanwhile or command), code=None)
                process.send_signal(signal.SIGCONT)
            reader.join()
        self.warehouse.use_server()
        if has_struck.is_set():
            self.history.append(f"{name}: {fault}")

    def interrupted_load(self):
        folder = self.new_day()
        self.interrupt("load", folder)
        self.load(folder)

    def interrupted_books(self):
        self.load(self.new_day())
        self.load_books(is_interrupted=True)

    def interrupted_switches(self):
        """Back and forth, while the draft has passed. dm shows the one release or the other."""
        listed = re.findall(r"(?m)^(\d+) .* kept", self.warehouse.run("releases").stdout)
        right = self.warehouse.marts()
        for command in (
            [("rollback", "--to", self.dice.choice(listed)), ("publish",)] if listed else ()
        ):
            before = self.warehouse.marts()
            self.interrupt(*command)
            left = self.warehouse.marts()
            self.warehouse.run(*command)
            assert left in (before, self.warehouse.marts()), command
        assert self.warehouse.marts() == right

    def interrupted_build(self):
        self.load(self.new_day())
        self.load_books()
        self.interrupt("build", *["--full-refresh"] * (self.dice.random() < 0.15))
        if "dm.events" in self.warehouse.tables("dm"):
            assert self.warehouse.value("select count() - uniqExact(event_id) from dm.events") == 0
            assert self.sessions_in_totals_alone() in (0, self.erased_in_totals)
            revenue = "select sum(revenue) from dm.{}".format
            assert self.warehouse.value(revenue("orders")) == self.warehouse.value(
                revenue("revenue_daily")
            )

    def sessions_in_totals_alone(self):
        kpi = self.warehouse.value("select sum(sessions) from dm.daily_kpi")
        return kpi - self.warehouse.count("dm.sessions")

    def note_erasure(self, stderr):
        """Under a red gate it may leave the totals as they are, and must then say so."""
        if "totals count them until the next release" in stderr:
            self.erased_in_totals = self.sessions_in_totals_alone()

    def replay(self):
        """An earlier batch under another name, which must not undo a correction."""
        copy = self.feed.write({})
        for file in self.dice.choice(self.loaded).iterdir():
            (copy / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
        self.warehouse.run("load", copy)
        self.history.append("replay")

    def late_batch(self):
        day, late = self.feed.next_day(), {}
        for stream in self.dice.sample(STREAMS, self.dice.randint(1, 3)):
            # An erased person's new lines are known as theirs only if they come together.
            late[stream] = [line for line in day[stream] if not self.feed.is_erased(line)]
            day[stream] = [line for line in day[stream] if self.feed.is_erased(line)]
        self.held_back.append(late)
        self.load(self.feed.send(day))
        before = self.warehouse.marts()
        code = self.warehouse.run("build", code=None).returncode
        assert code == 0 or (code == 1 and self.warehouse.marts() == before)
        self.history.append("late batch")

    def dirty_batch(self):
        self.load(self.feed.send(self.feed.next_day(is_dirty=True)))
        self.history.append("dirty batch")

    def half_written_log(self):
        day = self.feed.next_day()
        geo, log = day["geo"], self.feed.write(day)
        cut_at = self.dice.randrange(len(geo) // 2, len(geo))
        piece = geo[cut_at][: self.dice.randrange(1, len(geo[cut_at]))]
        file = log / "geo_events.jsonl"
        whole = file.read_text()
        file.write_text("".join(f"{line}\n" for line in geo[:cut_at]) + piece)
        self.feed.send(day | {"geo": [*geo[:cut_at], piece]})
        self.warehouse.run("load", log)
        moved = [r | {"geo_country": "IS"} for r in records(sorted(set(geo) - set(geo[cut_at:])))]
        self.load(self.feed.send({"geo": list(map(json.dumps, moved[:5]))}))
        file.write_text(whole)
        self.feed.send({"geo": geo[cut_at:]})
        self.load(log)
        self.history.append("half-written log")

    def someone(self):
        """A customer whose lines have all landed, and by choice one who has ordered."""
        waiting = names_in(json.dumps(self.held_back))
        known = {
            stream: [names_in(line) for line in self.feed.kept(stream)]
            for stream in ("browser", "device")
        }
        waiting = waiting.union(*(names for names in known["browser"] if names & waiting))
        waiting = waiting.union(*(names for names in known["device"] if names & waiting))
        customers = {record["user_custom_id"] for record in records(self.feed.kept("device"))}
        buyers = {*customers_of_orders({s: self.feed.kept(s) for s in known}).values()} - waiting
        return self.dice.choice(
            sorted(buyers if buyers and self.dice.random() < 0.5 else customers - waiting)
        )

    def erasure(self):
        address = self.someone()
        command = ("erase", "--user", address, "--yes")
        self.feed.erase(address)
        if self.dice.random() < 0.7:
            self.interrupt(*command, meanwhile=("build",))
        self.note_erasure(self.warehouse.run(*command).stderr)
        self.history.append("erasure")

    def two_at_once(self):
        pair = self.dice.choice(
            ["load load"] * 3 + ["load build"] * 2 + ["build build", "erase load"]
        )
        address = self.someone()
        if "erase" in pair:
            self.feed.erase(address)
        folder = self.new_day()
        if "load" not in pair:
            self.load(folder)
        arguments = {"load": [folder], "build": [], "erase": ["--user", address, "--yes"]}
        commands = pair.split()
        processes = [self.warehouse.fork(command, *arguments[command]) for command in commands]
        for command, process in zip(commands, processes, strict=True):
            output = process.communicate()
            # Late lines may have turned a gate red.
            assert process.returncode in (0, command == "build"), output
            self.note_erasure(output[1])
        self.loaded.append(folder)
        self.history.append(f"at once: {' and '.join(commands)}")
