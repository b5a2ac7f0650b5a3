from playwright.sync_api import expect

MAKER = "<b>Bold</b> & **Sons** :smile: $x$"


def test_three_questions_on_the_sample(user):
    user.open()
    user.sees("Ask the sample graph")
    user.click("Where was Gal Gadot born?")
    expect(user.answer).to_contain_text("Petah Tikva")
    expect(user.main.locator(".ag-question mark")).to_have_text("Gal Gadot")
    expect(user.main.locator("tr", has_text="wdt:P19")).to_contain_text("place of birth")
    expect(user.page.get_by_test_id("stCode")).to_contain_text("wdt:P19")
    expect(user.page.get_by_test_id("stPlotlyChart")).to_contain_text("Run the query")
    user.ask("who discovered pluto")
    expect(user.answer).to_contain_text("Clyde Tombaugh")
    user.ask("What is the population of Washington, D.C.?")
    expect(user.answer).to_contain_text("689,545")


def test_text_from_a_graph_or_a_user_stays_text(user):
    name = "![me](http://outside.invalid/me.png) <i>$a$</i>"
    user.open(graph="odd", name=name)
    user.ask("Who is the maker of Copper Kettle?")
    expect(user.answer).to_contain_text(MAKER)
    user.sees("![kettle](http://outside.invalid/kettle.png) from $5 to $6")
    assert_only_text(user)

    user.ask("<u>zorp</u> ![q](http://outside.invalid/q.png) of Copper Kettle?")
    user.click("Fix it")
    user.way("SPARQL")
    user.try_sparql("SELECT ?x { <http://odd.example/kettle> <http://odd.example/maker> ?x } #!")
    expect(user.fixer).to_contain_text(MAKER)
    assert_only_text(user)
    user.click("Save")
    user.sees(f"taught by {name}")
    assert_only_text(user)

    user.open("templates", graph="odd")
    user.sees("<u>zorp</u> ![q](http://outside.invalid/q.png) of {entity}?")
    assert_only_text(user)


def assert_only_text(user):
    expect(user.main.locator("img, b, i, u, a[href], .katex")).to_have_count(0)


def test_from_the_sample_to_wikidata_in_one_click(user, wikidata):
    question = "Which country is Quillmarsh in?"
    user.open()
    user.ask(question)
    user.click("Ask Wikidata instead")
    contact = "Your e-mail address, web page or wiki user name"
    user.type(contact, "nobody")
    user.sees("must be an e-mail address")
    assert wikidata.requests == []
    user.type(contact, "operator@example.org")
    norway = user.answer.get_by_role("link", name="Norway")
    expect(norway).to_have_attribute("href", "https://www.wikidata.org/wiki/Q20")
    assert all("operator@example.org" in r.headers["User-Agent"] for r in wikidata.requests)
    expect(user.answer.locator("img")).to_have_count(1)

    sent = len(wikidata.requests)
    user.open(graph="wikidata")
    user.ask(question)
    user.sees("cache")
    assert len(wikidata.requests) == sent
    user.ask("What is the elevation of Vexley Tor?")
    expect(user.answer).to_contain_text("412 m")

    user.click("Fix it")
    user.way("Relation")
    expect(user.choices("highest point")).to_contain_text("Quillmarsh")
    assert {url.partition("?")[0] for url in user.outside} == {
        "https://commons.wikimedia.org/wiki/Special:FilePath/Norway.jpg"
    }
    user.outside.clear()
