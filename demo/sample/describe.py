"""A description in Wikidata's manner for each entity that has none, made from its statements."""

from .model import Entity, FactError, Time

_WITH_ARTICLE = ("United ", "Netherlands", "Philippines", "Republic of", "Democratic Republic")


def describe(entity: Entity) -> str:
    classes = entity.items("P31")
    if not classes:
        raise FactError(f"{entity.label!r} needs a class or a description")
    noun = classes[0].label
    if entity.kind == "person":
        return _person(entity)
    if entity.kind == "country":
        return f"{noun} in {_names(entity.items('P30'))}"
    if entity.kind == "city":
        return _city(entity)
    if entity.kind == "band":
        genre = entity.items("P136")[0].label.removesuffix(" music")
        return f"{_demonym(entity, 'P495')} {genre} band"
    if makers := next(filter(None, map(entity.items, ("P57", "P50", "P175", "P170", "P86"))), None):
        made = entity.time("P577") or entity.time("P571")
        return f"{_year(made) if made else ''} {noun} by {_names(makers)}".strip()
    if industries := entity.items("P452"):
        return f"{_demonym(entity, 'P17')} {industries[0].label.removesuffix(' industry')} company"
    if parents := entity.items("P397"):
        return f"{noun} orbiting {_names(parents).replace('Sun', 'the Sun')}"
    if 0 < len(places := entity.items("P17")) <= 3:
        return f"{noun} in {_names(places)}"
    if places := entity.items("P30"):
        return f"{noun} in {_names(places)}"
    return noun


def _person(person: Entity) -> str:
    born, died = person.time("P569"), person.time("P570")
    text = f"{_demonym(person, 'P27')} {_names(person.items('P106')[:2]) or 'person'}".strip()
    if [gender.label for gender in person.items("P21")] == ["female"]:
        text = text.replace("actor", "actress")
    if born and died:
        return f"{text} ({_year(born)}–{_year(died)})"
    return f"{text} (born {_year(born)})" if born else text


def _city(city: Entity) -> str:
    if capital_of := city.items("P1376"):
        return f"capital of {_names(capital_of)}"
    noun = "place" if city.items("P31")[0].label == "human settlement" else "city"
    if regions := city.items("P131"):
        return f"{noun} in {regions[0].label}, {city.items('P17')[0].label}"
    return f"{noun} in {_names(city.items('P17'))}"


def _demonym(entity: Entity, prop: str) -> str:
    demonyms = [name for country in entity.items(prop) for name in country.values("P1549")]
    return str(demonyms[0]) if demonyms else ""


def _year(time: Time) -> str:
    return str(time.year) if time.year > 0 else f"{1 - time.year} BCE"


def _names(entities: list[Entity]) -> str:
    names = [
        f"the {e.label}" if e.kind == "country" and e.label.startswith(_WITH_ARTICLE) else e.label
        for e in entities
    ]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
