"""The house terms here are invented, so that no model can know them before it is taught."""

from playwright.sync_api import expect

from askgraph.evaluation.questions import read_questions

CITY_OF_MAKER = (
    "SELECT ?city { <http://shop.example/kettle> <http://shop.example/maker> ?maker .\n"
    "  ?maker <http://shop.example/city> ?city }"
)


def test_a_fix_by_clicks_outlives_a_restart_and_serves_another_entity(app, user, store):
    user.open(name="tester")
    user.ask("What is the zorblat of Albert Einstein?")
    expect(user.answer.get_by_text("euro", exact=True)).to_have_count(0)
    user.click("Fix it")
    user.way("Relation")
    user.type("Filter", "place of birth")
    if user.choices("Ulm").count():  # Otherwise it was the first guess.
        user.use("Ulm")
    for hop, answer in (("the country of", "Germany"), ("the currency of", "euro")):
        user.way("Hops")
        if user.page.get_by_role("textbox", name="Filter").count():
            user.type("Filter", hop)
        user.use(hop)
        expect(user.fixer.locator(".ag-fix strong")).to_have_text(answer)
    expect(user.fixer).to_contain_text("What is the zorblat of {entity}?")
    expect(user.fixer).to_contain_text("Tried on others")
    user.button("Save").dblclick()
    user.sees("Saved.")
    expect(user.answer).to_contain_text("euro")
    assert [c.verdict for c in store.corrections("sample")] == ["fixed"]

    app.stop()
    app.start()
    user.open()
    user.ask("What is the zorblat of Gal Gadot?")
    expect(user.answer).to_contain_text("Shekel")
    user.sees("taught by tester")


def test_a_missed_name_is_marked_and_the_answer_leads_to_the_query(user, store):
    user.open(graph="shop")
    user.ask("What is the flarn of wibbo?")
    user.click("Fix it")
    user.way("Entities")
    words = user.fixer.get_by_role("combobox")
    for choice in ("is the flarn", "wibbo"):  # The second may be chosen already.
        words.click()
        words.fill(choice)
        with user.rerun():
            user.page.get_by_role("option", name=choice, exact=True).click()
    user.type("What do they name?", "harbor lamp")
    user.use("Harbour Lamp")
    user.way("Give the answer")
    user.type("The right answer, or one of them", "Lima")
    user.use("Lima")
    user.click("Save")
    expect(user.answer).to_contain_text("Lima")

    user.ask("What is the price of wibbo?")
    expect(user.answer).to_contain_text("75")
    user.click("Right")
    user.sees("Saved as right")
    user.click("Undo")
    expect(user.button("Right")).to_be_visible()
    assert [c.state for c in store.corrections("shop")] == ["active", "undone"]


def test_typed_sparql_survives_errors_and_is_never_saved_untried(user):
    user.open(graph="editor")
    user.ask("What is the flarn of Copper Kettle?")
    user.click("Fix it")
    user.way("SPARQL")
    broken = CITY_OF_MAKER.removesuffix("}") + ")"
    user.try_sparql(broken)
    user.sees("Line 2, column")
    user.way("Entities")
    user.way("SPARQL")
    editor = user.page.get_by_role("textbox", name="SPARQL query")
    expect(editor).to_have_value(broken)
    user.try_sparql("DELETE WHERE { ?s ?p ?o }")
    user.sees("Line 1, column 1")
    user.try_sparql(CITY_OF_MAKER)
    expect(user.fixer.locator(".ag-fix")).to_contain_text("Oslo")
    expect(user.fixer.locator("tr", has_text="shop.example/kettle")).to_contain_text("Copper")
    expect(user.button("Save")).to_be_enabled()
    editor.fill(broken)
    editor.blur()
    expect(user.button("Save")).to_be_disabled()


def test_annotators_share_a_queue_and_a_reviewer_sends_work_back(new_user, store, tmp_path):
    questions = [
        "What is the flarn of Copper Kettle?",
        "What is the price of Walnut Stool?",
        "What is the flarn of Harbour Lamp?",
        "Will it rain on Northworks tomorrow?",
    ]
    (tmp_path / "questions.txt").write_text("\n".join(questions))
    first, second = new_user(), new_user()

    def is_at(user, question):
        expect(user.main.locator(".ag-question").first).to_have_text(question)

    first.open("correct", graph="queue")
    first.type("Who is annotating?", "first")
    first.click("Add questions")
    with first.rerun():
        first.page.locator("input[type=file]").set_input_files(tmp_path / "questions.txt")
    first.click("Queue the file")
    first.sees("Added 4 new questions")
    first.click("Start annotating")
    is_at(first, questions[0])
    second.open("correct", graph="queue", name="second")
    is_at(second, questions[1])

    first.press("f")
    first.way("SPARQL")
    first.try_sparql(CITY_OF_MAKER)
    first.click("Save")
    first.sees("It changed 1 other queued question")
    is_at(first, questions[2])
    expect(first.answer).to_contain_text("Lima")
    first.press("s")
    is_at(first, questions[3])
    first.press("n")
    is_at(first, questions[2])
    first.press("u")
    is_at(first, questions[3])
    with first.rerun():
        first.page.reload()
    is_at(first, questions[3])
    first.press("n")
    is_at(first, questions[2])
    first.press("a")
    first.sees("3 of 4 done, 3 by you")

    second.click("Review")
    is_at(second, questions[0])
    expect(second.answer).to_contain_text("Oslo")
    second.click("Accept")
    is_at(second, questions[2])
    second.type("Note for the annotator, if you send it back", "Check the maker")
    second.click("Send back")
    second.sees("2 of 4 done, 0 by you, 1 reviewed")
    first.page.reload()
    first.sees("Sent back by second: Check the maker")

    second.click("Export")
    with second.page.expect_download() as download:
        second.button("Download QALD JSON").click()
    download.value.save_as(tmp_path / "exported.json")
    assert read_questions(tmp_path / "exported.json") == [questions[0], questions[3]]


def test_a_template_is_searched_edited_switched_off_and_restored(user, store):
    user.open(graph="library", name="keeper")
    user.ask("What is the flarn of Copper Kettle?")
    user.click("Fix it")
    user.way("SPARQL")
    user.try_sparql(CITY_OF_MAKER)
    user.click("Save")
    user.ask("What is the flarn of Harbour Lamp?")
    user.click("Right")

    user.page.get_by_role("link", name="Templates").click()
    user.sees("1 use, 1 confirmation, taught by keeper")
    expect(user.page.get_by_test_id("stPlotlyChart").locator(".point")).to_have_count(2)
    user.type("Search", "nothing like it")
    user.sees("No template matches")
    user.type("Search", "flarn")
    user.click("Switch off")
    user.sees("switched off")
    user.click("Restore")
    user.sees("restored")
    user.click("Edit")
    user.try_sparql("SELECT ?x { <http://shop.example/kettle> <http://shop.example/price> ?x }")
    user.click("Save")
    user.sees("2 templates")
    assert [entry.correction.state for entry in store.templates("library")] == ["active", "off"]

    with user.rerun():
        user.page.get_by_role("link", name="Ask").click()
    user.ask("What is the flarn of Walnut Stool?")
    expect(user.answer).to_contain_text("120")
