import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal

from askgraph.errors import AskgraphError
from askgraph.graphs.formats.triples import read_triple_tables
from askgraph.query.dialects import RDF, RDFS, SKOS, XSD

FACTS = {("Zoë", "works for", "Müller & Co"), ("Zoë", "born", "1984-03-25^date")}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """The facts in a table, with each node as its label and each value as text^type."""
    path = tmp_path_factory.mktemp("tables") / "facts.csv"

    def read(text):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        triples = list(read_triple_tables([path], "http://example.org/"))
        naming = [triple for triple in triples if triple.predicate.value == RDFS + "label"]
        labels = {triple.subject: triple.object.value for triple in naming}

        def shown(term):
            if isinstance(term, Literal):
                return f"{term.value}^{term.datatype.value.removeprefix(XSD)}"
            return labels.get(term, term.value)

        return {tuple(map(shown, triple)) for triple in triples if triple not in naming}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Zoë|works_for|Müller & Co\nZoë|born|1984-03-25",
        "Zoë\tworksFor\tMüller & Co\rZoë\tBorn\t25/03/1984\r",
        "\ufeffSubject;Predicate;Object\r\nZoë;Works For;Müller & Co\r\n;;\r\nZoë;born;25.03.1984",
        'Staff, 2026\n\nhead,relation,tail\nZoë,works for,Müller & Co\nZoë,born,"March 25, 1984"',
        "Staff\n Zoë | works for | Müller  & Co |\n# a comment\nZoe\u0308|born|3/25/1984",
        "note,object,subject,relation\nx,Müller & Co,Zoë,works-for\n,1984-03-25,Zoë,born",
    ],
)
def test_ways_of_saving_give_the_same_facts(read, text):
    assert read(text) == FACTS


@pytest.mark.parametrize(
    ("relation", "cells", "values"),
    [
        ("release_year", ["1971", "2008"], {"1971^gYear", "2008^gYear"}),
        ("height", ["1971", "2008"], {"1971^integer", "2008^integer"}),
        ("seen", ["1971", "2008-02-01"], {"1971^gYear", "2008-02-01^date"}),
        ("seen", ["01/02/2008", "13/02/2008"], {"2008-02-01^date", "2008-02-13^date"}),
        ("seen", ["2008-02-01 10:30:00"], {"2008-02-01T10:30:00^dateTime"}),
        ("size", ["1,200,000", "-0.5", "n/a"], {"1200000^integer", "-0.5^decimal"}),
        ("size", ["1.200,5", "3,25"], {"1200.5^decimal", "3.25^decimal"}),
        ("postcode", ["01234", "90210"], {"01234", "90210"}),
        ("tag", ["1984", "dystopia"], {"1984", "dystopia"}),
        ("status", ["unknown"], {"unknown"}),
    ],
)
def test_a_relation_is_typed_when_all_its_objects_agree(read, relation, cells, values):
    facts = read("".join(f"thing|{relation}|{cell}\n" for cell in cells))
    assert {value for _, _, value in facts} == values


def test_numbers_that_are_also_subjects_are_things(read):
    assert read("1,knows,2\n2,knows,1") == {("1", "knows", "2"), ("2", "knows", "1")}


def test_types_and_names_use_the_standard_vocabulary(read):
    assert read("e1|is a|Dog\ne1|name|Rex\nDog|subclass_of|Animal") == {
        ("Rex", RDF + "type", "Dog"),
        ("Rex", SKOS + "altLabel", "e1^string"),
        ("Dog", RDFS + "subClassOf", "Animal"),
    }


def test_quotes_may_be_part_of_a_name_between_bars(read):
    assert read('"Weird Al" Yankovic|plays|accordion\n"Heroes|by|Bowie') == {
        ('"Weird Al" Yankovic', "plays", "accordion"),
        ('"Heroes', "by", "Bowie"),
    }


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a|b|c\n\nd|e\n", "line 3: expected a subject, a relation and an object"),
        ("a,b,c\nd,e,Paris, Texas\n", "line 2: .* found 4"),
        ("subject,relation,object\nd,e,Paris, Texas\n", "line 2: .*double quotes"),
        ('a,b,c\nd,e,"f\ng,h,i\n', "line 2: check the double quotes"),
        ("a|on|2020-01-01\nb|on|01/02/2024", "line 2: .* could be 2024-02-01 or 2024-01-02"),
        ("a;size;1.234", "line 1: 1.234 could be 1.234 or 1234"),
        ("name,age,city\nAnn,41,Oslo", "line 2: '41' is no relation's name"),
        ("".join(f"Ann{n},ann{n}@example.org,Oslo\n" for n in range(30)), "hardly ever repeats"),
        ("just some prose\n", "line 1: expected a subject"),
        ("subject,relation,object\n", "holds no triples"),
        ("Zoë|a|b".encode("latin-1"), "not UTF-8"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, text, complaint):
    with pytest.raises(AskgraphError, match=complaint):
        read(text)


names = st.from_regex(r"""[A-Zé王"'(<][a-z,;|"%/#>\\.]{1,6}( [a-z,;|]{1,3})?x""", fullmatch=True)


@given(
    facts=st.sets(st.tuples(names, st.sampled_from(["knows", "lives in"]), names), min_size=1),
    separator=st.sampled_from("\t|,;"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_any_names_survive_any_separator(read, facts, separator, quoting, ending):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows([("subject", "relation", "object"), *facts])
    assert read(text.getvalue()) == facts


@given(st.sets(st.integers(), min_size=1), st.sampled_from(["{}", "{:,}", "{:+}"]))
def test_integers_keep_their_value(read, numbers, style):
    facts = read("".join(f"thing|size|{style.format(number)}\n" for number in numbers))
    assert {value for _, _, value in facts} == {f"{number}^integer" for number in numbers}


@given(st.text(st.sampled_from('ab1 ,;|\t"\n\r\0#/.-<é')) | st.binary())
def test_any_file_is_read_or_refused_with_a_message(read, content):
    try:
        read(content)
    except AskgraphError as error:
        assert "facts.csv" in str(error)
