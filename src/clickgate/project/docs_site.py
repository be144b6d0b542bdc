"""dbt's docs as one page, with what dbt leaves out for ClickHouse."""

import json
import re
from pathlib import Path

from clickgate.common.settings import Server
from clickgate.project.dbt_runner import own_target, run_dbt
from clickgate.project.docs_text import enrich

_INLINE = re.compile(r'"(MANIFEST|CATALOG)\.JSON INLINE DATA"')
# dbt's name for ClickHouse's databases is schemas, and its Database tab cannot open a nameless level above.
_BY_DATABASE = re.compile(r'(\.groupBy\(\w+),"database"\)')
# A link that is code looks like none, and a long type or pattern pushes all else out of sight.
_STYLE = """<style>
a code { color: inherit }
.model-markdown td, .column-row td:nth-child(2) { white-space: normal; overflow-wrap: anywhere }
.column-row td:nth-child(3) { width: 45% }
</style>"""


def generate(server: Server, site: Path) -> None:
    """Only the page goes to `site`: dbt's own server would offer every file of its target folder."""
    options = own_target("docs")
    # Analysts read dm, not the draft in which dbt builds it.
    run_dbt(server, ["docs", "generate", "--quiet", *options], {"as_published": True})
    target = Path(options[-1])
    data = {
        name: json.loads((target / f"{name}.json").read_bytes()) for name in ("manifest", "catalog")
    }
    enrich(data["manifest"])
    for node in data["manifest"]["nodes"].values():
        # A seed's example SQL takes the table's name from here.
        node.setdefault("identifier", node.get("alias"))

    page = _BY_DATABASE.sub(r'\1,()=>"ClickHouse")', (target / "index.html").read_text("utf-8"))
    page = page.replace("</head>", f"{_STYLE}</head>", 1)
    # A `</script>` in a description or a seed would otherwise end the page's script.
    page = _INLINE.sub(lambda name: json.dumps(data[name[1].lower()]).replace("<", r"\u003c"), page)
    site.mkdir(exist_ok=True)
    (site / "index.html").write_text(page, "utf-8")
