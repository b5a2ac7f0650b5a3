from askgraph.pipeline import Pipeline
from askgraph.repair.teaching import Teacher


def test_a_template_on_an_endpoint_costs_few_round_trips(connected, engine, tmp_path):
    graph, service = connected("wd", engine, search=True)
    teacher = Teacher(Pipeline(graph, tmp_path / "feedback.db"))
    city = teacher.pipeline.ask("Ulm").spans[0].candidates[0].value
    draft = teacher.draft_fix("How crowded is Ulm?", f"SELECT ?x {{ <{city}> wdt:P1082 ?x }}")
    assert teacher.preview(draft).trials
    teacher.save(draft)
    service.requests.clear()
    result = teacher.pipeline.ask("How crowded is Paris?", "templates")
    assert [answer.label for answer in result.answers] == ["2,145,906"]
    assert len(service.requests) <= 6
