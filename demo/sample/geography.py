"""Continents, countries, languages, currencies, US states and seas, from the data packages."""

from decimal import Decimal
from importlib import import_module

from .cities import Cities
from .model import Catalogue, Entity
from .packages import Downloads, Record, geonames

_NOT_COUNTRIES = {"AQ", "EH", "EU", "UN"}
# For these codes country-coder has the whole realm; Wikidata's facts are on the country.
_COUNTRY_IN_REALM = {"DK": "Denmark", "NL": "Netherlands"}
# GeoNames counts the fence at Guantánamo Bay, and both Serbia and Kosovo as bordering Albania.
_NOT_BORDERS = [{"CU", "US"}, {"AL", "RS"}]
# CLDR lists these forms beside the language that they belong to.
_VARIETIES = {"gsw", "nb", "nn"}


def add_geography(catalogue: Catalogue, downloads: Downloads) -> None:
    features = downloads.country_coder()
    _add_languages_and_currencies(catalogue)
    _add_continents(catalogue, features)
    _add_countries(catalogue, features)
    _add_states(catalogue, downloads.natural_earth("cultural/ne_110m_admin_1_states_provinces"))
    _add_seas(catalogue, downloads.natural_earth("physical/ne_110m_geography_marine_polys"))
    for feature in features:
        if feature.get("iso1A2") in ("EU", "UN"):
            catalogue.add(Entity("organisation", feature["nameEn"], qid=feature["wikidata"]))


def add_capitals(catalogue: Catalogue, cities: Cities) -> None:
    """Give GeoNames' capital to each country for which the fact files name none."""
    for code, record in geonames("countries").items():
        for country in catalogue.matches(code, ["country"]):
            if "P36" not in country.statements:
                country.add("P36", cities.find(f"{record['capital']}/{code}"))


def _add_languages_and_currencies(catalogue: Catalogue) -> None:
    english = import_module("babel").Locale("en")
    for code, name in sorted(english.languages.items()):
        language = Entity("language", name, "language", aliases=[f"{name} language"], optional=True)
        language.add("P31", catalogue.find("language", "class"))
        catalogue.add(language, code, name)
    for code, name in sorted(english.currencies.items()):
        currency = Entity("currency", name, "currency", optional=True)
        currency.add("P31", catalogue.find("currency", "class"))
        currency.add("P498", code)
        catalogue.add(currency, code)


def _add_continents(catalogue: Catalogue, features: list[Record]) -> None:
    qids = {feature["nameEn"]: feature["wikidata"] for feature in features}
    for code, record in geonames("continents").items():
        continent = Entity("continent", record["name"], "continent", qids[record["name"]])
        continent.add("P31", catalogue.find("continent", "class"))
        catalogue.add(continent, code, continent.label)


def _add_countries(catalogue: Catalogue, features: list[Record]) -> None:
    by_name = {feature["nameEn"]: feature for feature in features}
    countries: dict[str, Entity] = {}
    for feature in features:
        code = feature.get("iso1A2")
        if code and "country" not in feature and code not in _NOT_COUNTRIES:
            named = by_name[_COUNTRY_IN_REALM[code]] if code in _COUNTRY_IN_REALM else feature
            country = Entity("country", named["nameEn"], qid=named["wikidata"])
            countries[code] = catalogue.add(country, code)
    records = geonames("countries")
    official_languages = import_module("babel.languages").get_official_languages
    for code, country in countries.items():
        record = records[code]
        country.add("P31", catalogue.find("country", "class"))
        country.add("P30", catalogue.find(record["continentcode"], "continent"))
        country.add("P38", catalogue.find(record["currencycode"], "currency"))
        country.add("P297", code)
        if record["phone"].isdigit():
            country.add("P474", f"+{record['phone']}")
        for prop, column in (("P1082", "population"), ("P2046", "areakm2")):
            if record[column]:
                country.add(prop, Decimal(record[column]))
        for neighbour in record["neighbours"].split(","):
            if neighbour in countries and {code, neighbour} not in _NOT_BORDERS:
                country.add("P47", countries[neighbour])
        for locale in official_languages(code, de_facto=True):
            if locale not in _VARIETIES:
                for language in catalogue.matches(locale.split("_")[0], ["language"]):
                    country.add("P37", language)


def _add_states(catalogue: Catalogue, records: list[Record]) -> None:
    for record in records:
        if record["postal"] != "DC":
            state = Entity("region", record["name"], "state of the United States")
            state.qid = record["wikidataid"]
            state.add("P31", catalogue.find("U.S. state", "class"))
            state.add("P17", catalogue.find("US", "country"))
            catalogue.add(state, f"US-{record['postal']}")


def _add_seas(catalogue: Catalogue, records: list[Record]) -> None:
    # The Atlantic and the Pacific each come in two halves.
    for name, qid in {record["name_en"]: record["wikidataid"] for record in records}.items():
        sea = Entity("water", name, qid=qid)
        sea.add("P31", catalogue.find("ocean" if name.endswith("Ocean") else "sea", "class"))
        catalogue.add(sea)
