"""The Evaluate page, and the button that asks for a guess."""

from playwright.sync_api import expect

from askgraph.feedback.queue import Queue

QUESTIONS = (
    "question,answers\n"
    "What is the capital of Peru?,Lima\n"
    "Who directed Jaws?,Steven Spielberg\n"
    "Who discovered Pluto?,Clyde Tombaugh\n"
    "What is the capital of Chile?,<img src=//outside.example/x> ![x](//outside.example/y)\n"
)


def upload(user, name, text):
    user.open("evaluate")
    with user.rerun():
        user.page.get_by_text("Upload a file").click()
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    user.page.locator("input[type=file]").set_input_files(file)
    expect(user.button("Run")).to_be_enabled()


def test_a_file_is_run_drawn_and_its_misses_are_queued(user, store):
    upload(user, "capitals.csv", QUESTIONS)
    with user.rerun():
        user.page.get_by_text("Also remove 5 to 25%").click()
    user.button("Run").click()
    user.sees("capitals.csv · 4 questions")
    expect(user.main.locator("tr", has_text="auto")).to_contain_text("75.0%")
    expect(user.page.locator(".js-plotly-plot")).to_have_count(3)
    user.page.get_by_text("The question was misread (1)").click()
    user.sees("<img src=//outside.example/x>")

    user.click("Send them to the Correct queue")
    user.sees("Added 1 new question")
    assert "What is the capital of Chile?" in [i.question for i in Queue(store, "sample").items()]


def test_a_bad_file_is_refused_by_its_own_name(user):
    upload(user, "cut.jsonl", '{"question": "Who')
    user.button("Run").click()
    user.sees("cut.jsonl, line 1: invalid JSON")


def test_a_guess_is_made_only_on_request(user):
    user.open()
    user.ask("Where did Charles Dickens die?")
    expect(user.answer).to_have_count(0)
    user.click("Make a guess")
    user.sees("Inferred, not a stated fact")
    user.sees("Charles Dickens → place of death →")

    user.ask("Where did Gal Gadot die?")
    user.click("Make a guess")
    user.sees("Nothing in the graph suggests an answer.")
