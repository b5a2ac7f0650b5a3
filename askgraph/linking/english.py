"""What the linker knows of English: function words, plurals, adjectives of place, gender."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = word_set(
    "is are was were am do does did has have had can could will would should isnt wasnt didnt"
)
FUNCTION_WORDS = AUXILIARIES | word_set(
    """a an the of in on at to for from by with as into about and or but if than then so s
    what whats which who whos whom whose where wheres when whens why how that this these those
    there it its he she him his her hers they them their i me my we our you your be been being
    all any some both also either each other please up out over under not no nt many much"""
)
_FEMALE = word_set(
    """woman women female females girl girls lady ladies actress actresses daughter daughters
    sister sisters granddaughter granddaughters aunt aunts niece nieces"""
)
_MALE = word_set(
    "man men male males boy boys son sons brother brothers grandson grandsons uncle uncles"
)
_IRREGULAR_NOUNS = {
    "people": "person",
    "children": "child",
    "wives": "wife",
    "actress": "actor",
    "actresses": "actor",
    "movie": "film",
    "movies": "film",
}
_PLURAL_ENDINGS = (("ies", "y"), ("men", "man"), ("es", ""), ("s", ""))
_ADJECTIVE_OF_PLACE = re.compile(r"(\w{3,}?)(ians?|ans?|ese|is?)")
_PLACE_ENDINGS = ("", "a", "ia", "e", "o", "y")
_ADJECTIVES_AND_PLACES = """afghan Afghanistan, american United States, argentine Argentina,
    belgian Belgium, british United Kingdom, burmese Myanmar, congolese Congo, cypriot Cyprus,
    czech Czech Republic, danish Denmark, dutch Netherlands, emirati United Arab Emirates,
    english England, filipino Philippines, finnish Finland, flemish Flanders, french France,
    ghanaian Ghana, greek Greece, icelandic Iceland, irish Ireland, kazakh Kazakhstan,
    lebanese Lebanon, malagasy Madagascar, norwegian Norway, panamanian Panama, peruvian Peru,
    polish Poland, portuguese Portugal, saudi Saudi Arabia, scottish Scotland, slovak Slovakia,
    soviet Soviet Union, spanish Spain, swedish Sweden, swiss Switzerland, thai Thailand,
    turkish Turkey, uzbek Uzbekistan, welsh Wales"""
_IRREGULAR_PLACES = dict(entry.strip().split(" ", 1) for entry in _ADJECTIVES_AND_PLACES.split(","))


def singulars(word: str) -> list[str]:
    """What a plural, or a possessive without its apostrophe, may be a form of.

    >>> singulars("cities"), singulars("lennons")
    (['city', 'citi', 'citie'], ['lennon'])
    """
    if word in _IRREGULAR_NOUNS:
        return [_IRREGULAR_NOUNS[word]]
    return [
        word.removesuffix(plural) + singular
        for plural, singular in _PLURAL_ENDINGS
        if word.endswith(plural) and len(word) > len(plural) + 2
    ]


def places(word: str) -> list[str]:
    """The places that an adjective may come from.

    >>> places("danish"), "hungary" in places("hungarians")
    (['Denmark'], True)
    """
    if place := _IRREGULAR_PLACES.get(word) or _IRREGULAR_PLACES.get(word.removesuffix("s")):
        return [place]
    match = _ADJECTIVE_OF_PLACE.fullmatch(word)
    return [match[1] + ending for ending in _PLACE_ENDINGS] if match else []


def implied_gender(word: str) -> str | None:
    return "female" if word in _FEMALE else "male" if word in _MALE else None
