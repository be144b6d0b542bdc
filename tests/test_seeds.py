"""A mistake in a seed is read rightly or named, with file and row."""

MISTAKES = {
    "funnels.csv": (
        "funnel,step,step_name,match_on,pattern\nf,1,a,page,/a\nf,3,b,page,/b\n",
        "funnels.csv, row 3: funnel f has step 3 where step 2 is due",
    ),
    "goals.csv": (
        "goal;match_on;pattern\nsale;page;/done\n",
        "goals.csv, row 1: the header must be",
    ),
    "bot_patterns.csv": (
        "pattern\n*bot*\n^curl.*\n",
        "bot_patterns.csv, row 3: pattern is ^curl.*",
    ),
    "exclusions.csv": (
        "match_on,pattern\nhost,staging.*\nip,10.0.0.0/8\nip,10.1.*\n",
        "exclusions.csv, row 4: pattern is 10.1.*, but must be one address, or a range",
    ),
    "ignored_referrers.csv": (
        "pattern\nhttps://pay.example/\n",
        "ignored_referrers.csv, row 2: pattern is https://pay.example/, but must be the host alone",
    ),
    "sites.csv": (
        "host,site\nshop.example,a\nWWW.shop.example,b\n",
        "sites.csv, row 3: host WWW.shop.example is in an earlier row too",
    ),
    "source_categories.csv": (
        "source,source_category\n\n,search\n",
        "source_categories.csv, row 3: source is empty",
    ),
}


def test_a_mistake_is_named_and_no_mart_changes(warehouse, project_copy):
    seeds = project_copy / "seeds"
    # As a spreadsheet saves it, and with the columns in another order.
    (seeds / "goals.csv").write_bytes(
        '\ufeffpattern,goal,match_on\r\n,,\r\n" /done ",sale,page\r\n \r\n\r\n'.encode()
    )
    warehouse.run("build", CLICKGATE_PROJECT=project_copy)
    assert warehouse.rows("select goal, trim(pattern) from seeds.goals") == [("sale", "/done")]
    before = warehouse.snapshot("dm"), warehouse.rows("select * from seeds.funnels order by step")

    for name, (content, _) in MISTAKES.items():
        (seeds / name).write_text(content)
    refusal = warehouse.run("build", code=2, CLICKGATE_PROJECT=project_copy).stderr.rpartition(
        "The build failed"
    )[2]

    assert [message for _, message in MISTAKES.values() if message not in refusal] == []
    assert (
        warehouse.snapshot("dm"),
        warehouse.rows("select * from seeds.funnels order by step"),
    ) == before
