import csv
import re

from playwright.sync_api import expect

MAKER = "<b>Bold</b> & **Sons** :smile: $x$"
ODD_QUESTION = "<u>zorp</u> **$x$** ![q](http://outside.invalid/q.png) of"
EXHIBITORS = {"<b>A</b> $x$ \\N", "<a href='/x'>B</a>", '=1+1 &lt; "C"'}


def unfold(user, title):
    with user.rerun():
        user.main.locator("summary", has_text=title).click()


def chart(user):
    return user.page.get_by_test_id("stPlotlyChart")


def trail(user):
    return user.page.get_by_test_id("stGraphVizChart")


def test_three_questions_on_the_sample(user):
    user.open()
    user.sees("Ask the sample graph")
    user.click("Where was Gal Gadot born?")
    expect(user.answer).to_contain_text("Petah Tikva")
    expect(user.main.locator(".ag-question mark")).to_have_text("Gal Gadot")
    expect(chart(user).locator(".land path")).to_have_attribute("d", re.compile("M.{1000}"))
    expect(chart(user)).to_contain_text("Petah Tikva")
    expect(trail(user)).to_contain_text("place of birth")
    unfold(user, "How it got there")
    user.sees("✓ The place of birth of Gal Gadot")
    expect(user.main.locator("tr", has_text="wdt:P19")).to_contain_text("place of birth")
    expect(user.page.get_by_test_id("stCode")).to_contain_text("wdt:P19")
    user.ask("who discovered pluto")
    expect(user.answer).to_contain_text("Clyde Tombaugh")
    user.ask("What is the population of Washington, D.C.?")
    expect(user.answer).to_contain_text("689,545")
    with user.rerun():
        user.page.locator(".st-key-questions-next button").first.click()
    expect(user.answer).not_to_contain_text("689,545")
    unfold(user, "side by side")
    expect(user.main.locator(".ag-column > strong")).to_contain_text(["classify", "translate"])


def test_a_link_and_the_back_button_reproduce_an_answer(user, new_user):
    user.open(graph="shop")
    user.ask("Who is the maker of Harbour Lamp & co?#")
    friend = new_user()
    with friend.rerun():
        friend.page.goto(user.page.url)
    expect(friend.answer).to_contain_text("Southmill")
    expect(friend.main.locator(".ag-question")).to_contain_text("& co?#")
    user.ask("Who is the maker of Copper Kettle?")
    user.page.go_back()
    expect(user.answer).to_contain_text("Southmill")


def test_a_table_sorts_by_amount_and_downloads(user):
    user.open(graph="shop", q="What is the price of each product?")
    amounts = user.answer.locator("data")
    expect(amounts).to_have_count(4)
    for expected in (["40", "60", "75", "120"], ["120", "75", "60", "40"]):
        user.answer.locator("th button").last.click()
        expect(amounts).to_have_text(expected)
    expect(chart(user).locator(".bars .point")).to_have_count(4)
    expect(chart(user)).to_contain_text("Walnut Stool")
    assert {row[-1] for row in downloaded(user)[1:]} == {"40", "60", "75", "120"}


def downloaded(user):
    with user.page.expect_download() as download:
        user.button("Download CSV").click()
    return list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_labels_stay_text_in_charts_the_picture_and_the_csv(user):
    def shows_all(texts):
        expect(texts).to_have_count(len(EXHIBITORS))
        assert set(texts.all_text_contents()) == EXHIBITORS
        assert_only_text(user)

    user.open(graph="odd", q="Who are the exhibitors of Winter Fair?")
    shows_all(trail(user).locator(".ag-answer-stop text"))
    shows_all(chart(user).locator(".scattergeo text"))
    user.click("Timeline")
    shows_all(chart(user).locator(".ytick text"))
    assert '\'=1+1 &lt; "C"' in {row[0] for row in downloaded(user)}
    unfold(user, "How it got there")
    unfold(user, "side by side")
    assert_only_text(user)


def test_an_uploaded_graph_is_asked_at_once(user):
    user.open()
    user.click("Upload a graph")
    rows = b"Heat,director,Michael Mann\nAlien,director,Ridley Scott"
    file = {"name": "My Films.csv", "mimeType": "text/csv", "buffer": rows}
    with user.page.expect_response(re.compile("upload_file")):
        user.page.locator("input[type=file]").set_input_files(file)
    user.click("Load it")
    user.sees("Ask the graph my-films")
    with user.rerun():
        user.page.locator(".st-key-questions-example button", has_text="Heat").first.click()
    expect(user.answer).to_contain_text("Michael Mann")


def test_text_from_a_graph_or_a_user_stays_text(user):
    name = "![me](http://outside.invalid/me.png) <i>$a$</i>"
    user.open(graph="odd", name=name)
    user.ask("Who is the maker of Copper Kettle?")
    expect(user.answer).to_contain_text(MAKER)
    unfold(user, "How it got there")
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
    expect(user.main.locator("img, svg a, b, i, u, a[href], .katex")).to_have_count(0)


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
    unfold(user, "How it got there")
    editor = user.main.get_by_role("link", name="Open in the service's editor")
    expect(editor).to_have_attribute("href", re.compile(r"https://query.wikidata.org/#.*P17"))
    expect(trail(user)).to_contain_text("Norway")
    assert len(wikidata.requests) == sent
    user.click("Suggest next questions")
    expect(user.page.locator(".st-key-questions-next")).to_contain_text("capital of Norway")
    user.ask("What is the elevation of Vexley Tor?")
    expect(user.answer).to_contain_text("412 m")

    user.click("Fix it")
    user.way("Relation")
    expect(user.choices("highest point")).to_contain_text("Quillmarsh")
    assert {url.partition("?")[0] for url in user.outside} == {
        "https://commons.wikimedia.org/wiki/Special:FilePath/Norway.jpg"
    }
    user.outside.clear()
