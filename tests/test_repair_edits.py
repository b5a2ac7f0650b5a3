"""The edits on offer, judged by what their SPARQL gives on the store."""

import pytest
from pyoxigraph import NamedNode

from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.query.dialects import PQ, PS, WD, WDT, P
from askgraph.query.model import Among, Compare, Follow, Has, IsA, Measure, Query, Step, Top
from askgraph.query.sparql import to_sparql
from askgraph.repair.edits import edits

TURTLE = f"""
@prefix wd: <{WD}> . @prefix wdt: <{WDT}> . @prefix p: <{P}> .
@prefix ps: <{PS}> . @prefix pq: <{PQ}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
wd:Q1 rdfs:label "Ada"@en ; wdt:P19 wd:Q10 ; wdt:P20 wd:Q11 ; wdt:P26 wd:Q2 ; wdt:P40 wd:Q3 ;
    wdt:P108 wd:Q12 ; p:P26 wd:marriage ; p:P108 wd:job .
wd:marriage ps:P26 wd:Q2 ; pq:P580 "1835-07-08T00:00:00Z"^^xsd:dateTime .
wd:job ps:P108 wd:Q12 ; pq:P580 "1842-01-01T00:00:00Z"^^xsd:dateTime .
wd:Q2 rdfs:label "Bo"@en . wd:Q3 rdfs:label "Cy"@en . wd:Q4 rdfs:label "Di"@en ; wdt:P40 wd:Q1 .
wd:Q10 rdfs:label "Ulm"@en ; wdt:P17 wd:Q20 ; wdt:P31 wd:Q30 ; wdt:P1082 120 ; wdt:P206 wd:Q40 .
wd:Q11 rdfs:label "Bonn"@en ; wdt:P17 wd:Q20 ; wdt:P31 wd:Q30 ; wdt:P1082 330 .
wd:Q12 rdfs:label "Mill"@en ; wdt:P17 wd:Q20 .
wd:Q20 rdfs:label "Germany"@en . wd:Q30 rdfs:label "city"@en . wd:Q40 rdfs:label "Danube"@en .
"""
ADA, BO, ULM, BONN, GERMANY, CITY, DANUBE = (
    NamedNode(f"{WD}Q{number}") for number in (1, 2, 10, 11, 20, 30, 40)
)
BORN, DIED, SPOUSE, CHILD, COUNTRY, POPULATION, BESIDE = (
    Step(f"{WDT}P{number}") for number in (19, 20, 26, 40, 17, 1082, 206)
)
BIRTHPLACE = Query((ADA,), (Follow(BORN),))
IN_GERMANY = Query((GERMANY,), (Follow(COUNTRY.flipped()),))
WEDDING_DAY = Query((ADA,), (Follow(Step(P + "P26")), Follow(Step(PQ + "P580"))))


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edits")
    (folder / "graph.ttl").write_text(TURTLE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKGRAPH_HOME", str(folder))
        load_graph("edits", [folder / "graph.ttl"])
        return open_graph("edits").view()


def answers(query, view):
    terms = [row[0] for row in view.run(to_sparql(query, view.graph.dialect), 100).rows]
    return {caption.label for caption in view.captions(terms).values()}


def test_a_relation_changes_to_each_other_one_that_the_entity_has(view):
    offered = [answers(query, view) for query in edits(BIRTHPLACE, "relation", view)]
    assert sorted(offered, key=min) == [{"Bo"}, {"Bonn"}, {"Cy"}, {"Di"}, {"Mill"}]


def test_a_relation_is_flipped_only_where_that_has_results(view):
    children = Query((ADA,), (Follow(CHILD),))
    assert edits(children, "relation", view)[0] == Query((ADA,), (Follow(CHILD.flipped()),))
    assert Query((ADA,), (Follow(BORN.flipped()),)) not in edits(BIRTHPLACE, "relation", view)


def test_a_changed_relation_keeps_the_hops_after_it(view):
    offered = edits(BIRTHPLACE.then(Follow(POPULATION)), "relation", view)
    assert Query((ADA,), (Follow(DIED), Follow(POPULATION))) in offered
    assert Query((ADA,), (Follow(SPOUSE), Follow(POPULATION))) not in offered


def test_both_ends_of_a_statement_change_together(view):
    started = Query((ADA,), (Follow(Step(P + "P26")), Follow(Step(PS + "P26"))))
    other = Query((ADA,), (Follow(Step(P + "P108")), Follow(Step(PS + "P108"))))
    assert other in edits(started, "relation", view)


def test_a_bare_entity_is_offered_its_relations(view):
    assert BIRTHPLACE in edits(Query((ADA,)), "relation", view)


def test_a_hop_is_added_and_removed(view):
    longer = BIRTHPLACE.then(Follow(COUNTRY))
    assert longer in edits(BIRTHPLACE, "hop", view)
    assert BIRTHPLACE in edits(longer, "hop", view)
    assert Query((ADA,)) not in edits(BIRTHPLACE, "hop", view)


def test_a_hop_reaches_a_qualifier(view):
    assert WEDDING_DAY in edits(Query((ADA,), (Follow(SPOUSE),)), "hop", view)


def test_constraints_narrow_the_answers(view):
    offered = edits(IN_GERMANY, "constraint", view, mentioned=[DANUBE], numbers=[200])
    kept = {query.operations[-1]: answers(query, view) for query in offered}
    assert kept[IsA(CITY)] == {"Ulm", "Bonn"}
    assert kept[Has((BESIDE,), (DANUBE,), negated=True)] == {"Bonn", "Mill"}
    assert kept[Compare(POPULATION, "<", 200)] == {"Ulm"}
    assert kept[Top(Measure(POPULATION), descending=True)] == {"Bonn"}
    assert all(len(labels) < 3 for labels in kept.values())


def test_a_constraint_is_removed_or_reversed(view):
    offered = edits(IN_GERMANY.then(Top(Measure(POPULATION), True)), "constraint", view)
    assert offered == [IN_GERMANY, IN_GERMANY.then(Top(Measure(POPULATION), False))]


def test_list_count_and_yes_no_lead_to_one_another(view):
    count, is_bonn, is_any = edits(BIRTHPLACE, "head", view, mentioned=[ADA, BONN])
    assert [answers(q, view) for q in (count, is_bonn, is_any)] == [{"1"}, {"false"}, {"true"}]
    assert edits(is_bonn, "head", view)[:2] == [BIRTHPLACE, count]


def test_a_yes_no_query_keeps_its_test_even_while_it_fails(view):
    was_born_in_bonn = Query((ADA,), (Follow(BORN), Among((BONN,))), "ask")
    offered = edits(was_born_in_bonn, "relation", view)
    assert Query((ADA,), (Follow(DIED), Among((BONN,))), "ask") in offered
    assert Query((ADA,), (Follow(SPOUSE), Among((BONN,))), "ask") in offered


@pytest.mark.parametrize("kind", ["relation", "hop", "constraint", "head"])
@pytest.mark.parametrize("query", [BIRTHPLACE, IN_GERMANY, IN_GERMANY.then(IsA(CITY)), WEDDING_DAY])
def test_every_choice_has_results_and_none_is_a_statement(view, query, kind):
    offered = edits(query, kind, view, mentioned=[BO, ULM], numbers=[120, 1835])
    assert query not in offered
    assert len(set(offered)) == len(offered)
    for choice in offered:
        labels = answers(choice, view)
        assert labels and not labels & {"marriage", "job", "0"}
