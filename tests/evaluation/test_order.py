from collections import Counter

from askgraph.answers.values import best_first
from askgraph.evaluation.examples import Example
from askgraph.inference.intent import chain_query
from askgraph.parsers.readings import reading_of
from askgraph.query.model import Step
from askgraph.training.fit_order import fit_order
from askgraph.training.lessons import Lesson
from askgraph.training.outline import Outline

from .conftest import HOME


def test_a_preference_for_the_lesser_known_is_learned_and_applied(studio):
    graph, view = studio.graph, studio.graph.view()
    (born,) = (iri for iri, r in graph.relations.items() if r.label == "place of birth")
    step, lessons = Step(born, inverse=True), {0: [], -1: []}
    for town, _ in Counter(HOME.values()).most_common(10):
        query = chain_query(view.look_up([town])[town][0].term, (step,))
        reading = reading_of(query, view, 1.0, "rank")
        table = view.run(reading.sparql, 100)
        usual, turned = (best_first(view, reading, table, steps).rows for steps in ((), [step]))
        degrees = view.degrees([row[0] for row in usual])
        assert degrees[turned[0][0]] == min(degrees.values()) < degrees[usual[0][0]]
        for place, taught in lessons.items():
            example = Example("", answers=frozenset([usual[place][0].value]))
            taught.append(Lesson("", Outline({query.start[0]: [(step,)]}), example))
    assert (fit_order(graph, lessons[0]), fit_order(graph, lessons[-1])) == (set(), {step})
