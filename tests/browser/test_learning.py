from playwright.sync_api import expect

from demo.lessons import triples

from .test_asking import ODD_QUESTION, assert_only_text


def test_a_learner_takes_the_lessons(user, store):
    def attempt(question, is_passed=True):
        user.type("Your question", question)
        user.sees("✓ Done." if is_passed else "Not yet.")

    corrections = store.corrections()
    user.open("learn", graph="shop")
    user.click("Run it")
    user.sees("Not yet.")
    user.page.get_by_role("textbox", name="Your query").fill(triples.SOLUTION)
    user.click("Run it")
    user.sees("✓ Done.")

    user.click("Next: Linking")
    attempt("Where was Gal Gadot born?", is_passed=False)
    user.click("Next: Classification")
    attempt("What is the hometown of Marie Curie?")
    user.click("Next: Ranking")
    attempt("Where was the director of Jaws born?")

    user.click("Next: Translation")
    user.type("Your question", "Who directed Japan?")
    with user.rerun():
        user.page.get_by_text("Constraints", exact=True).last.click()
    user.sees("✓ written")
    expect(user.main).not_to_contain_text("✗")

    user.click("Next: Teaching")
    user.page.get_by_role("textbox", name="Its query").fill("SELECT ?a { wd:Q17 wdt:P38 ?a }")
    user.click("Teach it")
    attempt("What jingles in pockets in Austria?")
    assert store.corrections() == corrections

    user.click("Next: Hit@1")
    user.click("50%")
    rows = [row.locator("td").all_inner_texts() for row in user.main.locator("tr:has(td)").all()]
    hits = sum(
        given.strip().lower().startswith(tuple(right.lower().split(" or ")))
        for _, right, given in rows
    )
    user.page.get_by_role("spinbutton").fill(str(10 * hits))
    user.click("Check")
    user.sees("With guessing it is")

    user.click("Next: Side by side")
    attempt("What is the longest river in Africa?")
    assert "lesson=comparing" in user.page.url


def test_what_a_learner_types_stays_text(user):
    user.open("learn", lesson="linking")
    for following in ("Classification", "Ranking", "Translation", "Teaching"):
        user.type("Your question", ODD_QUESTION + " Japan")
        assert_only_text(user)
        user.click(f"Next: {following}")
    user.page.get_by_role("textbox", name="Teach a question").fill(ODD_QUESTION + " Japan")
    user.click("Teach it")
    user.sees(ODD_QUESTION)
    assert_only_text(user)
    user.click("8 · Side by side")
    user.type("Your question", ODD_QUESTION + " Peru")
    user.sees("Lima")
    assert_only_text(user)
