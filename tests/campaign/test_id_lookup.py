from rfyd import Campaign
from rfyd.web import subject_ids


def test_finding_an_entry_by_its_id_does_not_scan_the_log():
    campaign = Campaign.create("Tale")
    for line in ("Rain.", "More rain."):
        campaign.play(line)
    with campaign._ledger.view() as view:
        id, queries, connection = subject_ids.ids_of(view, [1])["entries"][1], [], view.log.connection
        connection.set_trace_callback(queries.append)
        assert subject_ids.present(view, "entry", id) == "1"
        connection.set_trace_callback(None)
        steps = [row[-1] for query in queries for row in connection.execute(f"EXPLAIN QUERY PLAN {query}")]
    assert steps
    assert all(step.startswith("SEARCH") for step in steps), steps
