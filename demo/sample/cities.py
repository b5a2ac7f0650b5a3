"""Cities from GeoNames: the large ones, and any other that a fact names."""

from collections import defaultdict
from decimal import Decimal

from .model import Catalogue, Entity, FactError, Point, slug
from .packages import Record, geonames

# "Paris/FR" may pass over a namesake in France only if it is this many times larger.
DOMINANCE = 20

_LARGE = 1_000_000
# GeoNames lists many Chinese prefectures as cities; questions ask about smaller cities elsewhere.
_LARGE_BY_COUNTRY = {"CN": 4_000_000} | dict.fromkeys(
    ["AU", "CA", "DE", "ES", "FR", "GB", "IT", "NL", "PL", "US"], 450_000
)


class Cities:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._entities: dict[int, Entity] = {}
        self._by_name: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for record in geonames("cities500").values():
            del record["alternatenames"]  # untagged: airport codes and transliterations
            self._by_name[slug(record["name"]), record["countrycode"]].append(record)

    def find(self, reference: str) -> Entity:
        """The city written `Ulm/DE`, or with GeoNames' region code, `Cambridge/US-MA`."""
        return self._entity(self._record(reference))

    def add_large(self, excluded: list[str]) -> None:
        skipped = {self._record(reference)["geonameid"] for reference in excluded}
        for (_, country), records in self._by_name.items():
            if self._catalogue.matches(country, ["country"]):
                least = _LARGE_BY_COUNTRY.get(country, _LARGE)
                for record in records:
                    if record["population"] >= least and record["geonameid"] not in skipped:
                        self._entity(record)

    def _record(self, reference: str) -> Record:
        name, _, place = reference.rpartition("/")
        country, _, region = place.partition("-")
        records = self._by_name.get((slug(name), country), [])
        records = [record for record in records if region in ("", record["admin1code"])]
        if not records:
            raise FactError(f"unknown city: {reference!r}")
        best, *others = sorted(records, key=lambda record: -record["population"])
        if others and best["population"] <= DOMINANCE * others[0]["population"]:
            found = ", ".join(f"{r['admin1code']} (population {r['population']})" for r in records)
            raise FactError(f"ambiguous city: {reference!r} is in regions {found}")
        return best

    def _entity(self, record: Record) -> Entity:
        if record["geonameid"] not in self._entities:
            self._entities[record["geonameid"]] = self._catalogue.add(self._create(record))
        return self._entities[record["geonameid"]]

    def _create(self, record: Record) -> Entity:
        code, population = record["countrycode"], record["population"]
        country = self._catalogue.find(code, "country")
        regions = self._catalogue.matches(f"{code}-{record['admin1code']}", ["region"])
        city = Entity("city", record["name"].replace("’", "'"))
        city.hint = (regions[0] if regions else country).label
        size = "big city" if population >= 100_000 else "city" if population >= 20_000 else ""
        city.add("P31", self._catalogue.find(size or "human settlement", "class"))
        city.add("P17", country)
        for region in regions:
            city.add("P131", region)
        if population:
            city.add("P1082", Decimal(population))
        city.add("P625", Point(record["longitude"], record["latitude"]))
        return city
