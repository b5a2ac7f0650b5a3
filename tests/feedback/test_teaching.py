"""What one correction teaches on the sample graph, and what it leaves alone."""

from random import Random

import pytest

from askgraph.errors import AskgraphError
from askgraph.feedback.records import Mark
from askgraph.repair.log import QuestionLog

ENTITY = "https://askgraph.example/entity/"
E = f"PREFIX e: <{ENTITY}> "
GROUND = "What is Marie Curie's old stomping ground?"
BORN, DIED = (E + f"SELECT ?x {{ e:marie-curie wdt:{p} ?x }}" for p in ("P19", "P20"))
LESSONS = {
    "ground": (GROUND, BORN),
    "chip": (
        "Who is the chip off the old block of Marie Curie?",
        E + "SELECT ?x { e:marie-curie wdt:P40 ?x }",
    ),
    "shoulders": (
        "Which countries rub shoulders with both France and Austria?",
        "SELECT ?x { ?x wdt:P47 wd:Q142, wd:Q40 }",
    ),
    "club": (
        "Is Brazil in the same club as Peru?",
        "ASK { wd:Q155 wdt:P30 ?c . wd:Q419 wdt:P30 ?c }",
    ),
    "hives": (
        "Which hives of China buzz over 10 million?",
        "SELECT ?x { ?x wdt:P17 wd:Q148; wdt:P1082 ?p FILTER(?p > 10000000) }",
    ),
    "journey": (
        "Who hatched in Warsaw and perished in Paris?",
        E + "SELECT ?x { ?x wdt:P19 e:warsaw; wdt:P20 e:paris }",
    ),
    "letter": (
        "Which lands sign with Z?",
        'SELECT ?x { ?x wdt:P297 ?c; rdfs:label ?l FILTER(REGEX(?l, "^z", "i") && LANG(?l)="en") }',
    ),
    "decade": (
        "Which flicks landed in the 1970s?",
        'SELECT ?x { ?x wdt:P57 ?d; wdt:P577 ?t FILTER(?t >= "1970-01-01T00:00:00Z"^^xsd:dateTime'
        ' && ?t < "1980-01-01T00:00:00Z"^^xsd:dateTime) }',
    ),
    "date": (
        "Who entered the world on 14 March 1879?",
        'SELECT ?x { ?x wdt:P569 "1879-03-14T00:00:00Z"^^xsd:dateTime }',
    ),
    "ordinal": (
        "What is the third lump?",
        "SELECT ?x { ?x wdt:P1086 ?n } ORDER BY ?n LIMIT 1 OFFSET 2",
    ),
    "play": ("What does John Lennon play?", E + "SELECT ?x { e:john-lennon wdt:P1303 ?x }"),
    "name": ("Which country is Gusty Gulch in?", E + "SELECT ?x { e:chicago wdt:P17 ?x }"),
}


def labels(result):
    return [answer.label for answer in result.answers]


def outcome(result):
    return result.to_json() | {"seconds": 0}


@pytest.fixture(scope="module")
def taught(new_teacher):
    teacher = new_teacher()
    for lesson in LESSONS.values():
        teacher.teach(*lesson, author="ada")
    return teacher.pipeline


@pytest.mark.parametrize(
    ("question", "answer", "how"),
    [
        ("what is marie curie's old stomping ground", "Warsaw", "same question"),
        ("What is Gal Gadot's old stomping ground?", "Petah Tikva", "same wording"),
        ("What is Einstein's old stomping ground?", "Ulm", "same wording"),
        ("Which countries rub shoulders with both Peru and Argentina?", "Chile", "same wording"),
        ("Is Kenya in the same club as Peru?", "false", "same wording"),
        ("Which hives of the United Kingdom buzz over 5,000,000?", "London", "same wording"),
        ("Which lands sign with K?", "Kenya", "same wording"),
        ("Which flicks landed in the 1960s?", "Psycho", "same wording"),
        ("Who entered the world on April 30, 1985?", "Gal Gadot", "same wording"),
        ("What is the 10th lump?", "neon", "same wording"),
        ("Tell me the old stomping grounds of Gal Gadot.", "Petah Tikva", "paraphrase"),
        ("Which city was Gal Gadot's old stomping ground?", "Petah Tikva", "paraphrase"),
        ("Peru and Argentina rub shoulders with which countries?", "Chile", "paraphrase"),
        ("How many countries rub shoulders with Peru and Argentina?", "3", "paraphrase"),
        ("Name the old stomping ground of the human Gal Gadot", "Petah Tikva", "paraphrase"),
        ("Are Kenya and Ghana in the same club?", "true", "paraphrase"),
        ("Whose old stomping ground is Petah Tikva?", "Gal Gadot", "phrase"),
        ("Who was born in Gusty Gulch?", "Walt Disney", "name"),
    ],
)
def test_what_is_learned(taught, question, answer, how):
    result = taught.ask(question)
    assert answer.lower() in [text.lower() for a in result.answers for text in (a.label, a.value)]
    assert (result.reading.taught.how, result.to_json()["taught"]["author"]) == (how, "ada")


def test_slots_follow_their_verbs_and_not_their_order(taught):
    reading = taught.ask("Who perished in London and hatched in Ulm?", "templates").reading
    assert "wdt:P19 <https://askgraph.example/entity/ulm>" in reading.sparql


@pytest.mark.parametrize(
    "question",
    [
        "Whose chip off the old block is Charles III?",
        "Who is Charles III the chip off the old block of?",
        "Who is the oldest chip off the old block of Elizabeth II?",
        "What is the population of Gal Gadot's old stomping ground?",
        "In which country is Gal Gadot's old stomping ground?",
        "When is Gal Gadot's old stomping ground?",
        "How old is Barack Obama?",
        "Which countries do not rub shoulders with Peru and Argentina?",
        "Which countries rub shoulders with Peru or Argentina?",
        "Which hives of India buzz under 5 million?",
        "Which flicks landed before the 1990s?",
        "Who departed the world on 18 April 1955?",
        "What genre does Bob Dylan play?",
        "Where did John Lennon play?",
    ],
)
def test_a_look_alike_is_not_captured(taught, question):
    reading = taught.ask(question).reading
    assert reading is None or reading.parser != "templates"


def test_no_jumble_of_taught_words_is_an_error(taught):
    random = Random(0)
    questions = [question.replace("'s", " 's").split() for question, _ in LESSONS.values()]
    for _ in range(200):
        words = random.choice(questions) + random.sample(random.choice(questions), 2)
        words += random.sample(["", "", "0", "1.5", '"', "-", "[", "how many", "whose"], 1)
        words = [word for word in words if random.random() < 0.85]
        words.insert(random.randrange(len(words)), words.pop())
        assert taught.ask(" ".join(words), "templates").status != "error", words


def test_a_missing_fact_is_said_to_be_missing(taught):
    result = taught.ask("Who is the chip off the old block of Isaac Newton?")
    assert (result.status, result.reading.parser) == ("no_answer", "templates")


def test_undo_restores_the_earlier_answers_exactly(teacher, new_teacher):
    ask = new_teacher(teacher.store.path).pipeline.ask  # As another process would see it.
    questions = [GROUND, "Name Gal Gadot's old stomping ground", "Who was born in Gusty Gulch?"]
    before = [outcome(ask(question)) for question in questions]
    saved = [teacher.teach(*LESSONS[name]) for name in ("ground", "name")]
    assert all(outcome(ask(q)) != old for q, old in zip(questions, before, strict=True))
    for correction in saved:
        teacher.store.undo(correction.id)
    assert [outcome(ask(question)) for question in questions] == before


def test_the_newer_of_two_wins_and_each_keeps_its_own_question(teacher):
    older = teacher.teach(GROUND, BORN)
    draft = teacher.draft_fix(
        "What is Albert Einstein's old stomping ground?",
        E + "SELECT ?x { e:albert-einstein wdt:P20 ?x }",
    )
    assert teacher.preview(draft).conflicts == (older,)
    newer, ask = teacher.save(draft), teacher.pipeline.ask
    result = ask("What is John Lennon's old stomping ground?")
    assert "wdt:P20" in result.sparql and result.reading.taught.overrules == (older.id,)
    assert labels(ask(GROUND)) == ["Warsaw"]
    teacher.store.switch_off(newer.id)
    assert labels(ask("What is John Lennon's old stomping ground?")) == ["Liverpool"]


def test_a_preview_tries_other_entities_and_saves_nothing(teacher):
    preview = teacher.preview(teacher.draft_fix(GROUND, BORN))
    assert preview.template.wording == "What is {entity}'s old stomping ground?"
    assert len({trial.question for trial in preview.trials if trial.answers} - {GROUND}) == 3
    assert not teacher.store.path.exists()


def test_constants_that_the_question_does_not_name_stay(teacher):
    sparql = E + "SELECT ?x { ?x wdt:P19 e:paris; wdt:P21 e:female } LIMIT 1"
    template = teacher.draft_fix("Name one grande dame of Paris", sparql).template
    assert template.pattern.endswith("{ ?x wdt:P19 {entity}; wdt:P21 e:female } LIMIT 1")
    assert template.names == ()


def test_a_well_known_name_is_given_away_only_by_a_mark(teacher):
    question, sparql = "When was France born?", E + "SELECT ?x { e:marie-curie wdt:P569 ?x }"
    assert teacher.draft_fix(question, sparql).template.names == ()
    marks = [Mark(9, 15, ENTITY + "marie-curie")]
    assert teacher.draft_fix(question, sparql, marks=marks).template.names[0].text == "France"


def test_a_rejected_reading_is_not_put_first_again(teacher):
    ask, question = teacher.pipeline.ask, "Where was Gal Gadot born?"
    first = ask(question)
    teacher.save(teacher.draft_rejection(first))
    assert ask(question.upper()).sparql != first.sparql
    assert ask(question).status != "answered"
    teacher.save(teacher.draft_confirmation(first))
    assert (ask(question).sparql, ask(question).confidence) == (first.sparql, 1)


def test_confirmations_are_counted_and_fall_with_their_template(teacher):
    saved, ask = teacher.teach(GROUND, BORN), teacher.pipeline.ask
    questions = ["What is Gal Gadot's old stomping ground?", "Name Einstein's old stomping ground"]
    for result in map(ask, questions):
        QuestionLog(teacher.store).record(result)
        teacher.save(teacher.draft_confirmation(result))
    entry = teacher.store.templates("sample")[-1]
    assert (entry.uses, entry.confirmations, entry.conflicts) == (2, 2, ())
    teacher.store.switch_off(saved.id)
    assert all(ask(question, "templates").status == "no_answer" for question in questions)


def test_a_question_marked_unanswerable_gets_no_answer(teacher):
    teacher.save(teacher.draft_unanswerable("Where was Gal Gadot born?", "ada"))
    result = teacher.pipeline.ask("where was gal gadot born")
    assert (result.status, result.answers) == ("no_answer", ())
    assert labels(teacher.pipeline.ask("Where was Marie Curie born?")) == ["Warsaw"]


def test_it_says_which_other_questions_changed(teacher):
    # Occupation, which no parser would guess: a place may be the answer without teaching.
    saved = teacher.teach(GROUND, E + "SELECT ?x { e:marie-curie wdt:P106 ?x }")
    alike = "What is John Lennon's old stomping ground?"
    assert teacher.changed_by(saved, [GROUND, alike, "How old is John Lennon?"]) == [alike]


def test_templates_can_be_derived_again(teacher):
    saved = teacher.teach(GROUND, BORN)
    with teacher.store.file.writing() as db:
        db.execute("UPDATE templates SET slots = '[]', holes = '[]', wording_key = 'spoilt'")
    assert teacher.pipeline.ask("What is Einstein's old stomping ground?", "templates").rows == ()
    assert teacher.derive_again() == 1
    assert teacher.store.get(saved.id) == saved
    assert labels(teacher.pipeline.ask("What is Einstein's old stomping ground?")) == ["Ulm"]


@pytest.mark.parametrize(
    ("question", "sparql"),
    [("?", BORN), ("x" * 501, BORN), (GROUND, "DROP ALL"), ("\udc80 x", BORN)],
)
def test_a_bad_correction_is_refused(teacher, question, sparql):
    with pytest.raises(AskgraphError):
        teacher.teach(question, sparql)
    assert teacher.store.corrections() == []
