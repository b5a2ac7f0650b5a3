"""Small made-up graphs with the traps of the live ones: namesakes, hubs, units and redirects."""

from askgraph.query.dialects import DBPEDIA, WIKIDATA

NAMESAKES = 700
HUB = 12_000

_PROPERTIES = {
    "P17": "country",
    "P18": "image",
    "P19": "place of birth",
    "P26": "spouse",
    "P27": "country of citizenship",
    "P31": "instance of",
    "P36": "capital",
    "P57": "director",
    "P106": "occupation",
    "P279": "subclass of",
    "P495": "country of origin",
    "P569": "date of birth",
    "P570": "date of death",
    "P580": "start time",
    "P582": "end time",
    "P625": "coordinate location",
    "P1082": "population",
    "P1549": "demonym",
    "P2048": "height",
}
_LABELS = {
    "Q5": "human",
    "Q64": "Berlin",
    "Q90": "Paris",
    "Q142": "France",
    "Q183": "Germany",
    "Q515": "city",
    "Q937": "Albert Einstein",
    "Q1048": "Julius Caesar",
    "Q3012": "Ulm",
    "Q5119": "capital city",
    "Q11424": "film",
    "Q11573": "metre",
    "Q174728": "centimetre",
    "Q1028181": "painter",
    "Q104123": "Pulp Fiction",
    "Q3772": "Quentin Tarantino",
    "Q11": "Ada Brush",
    "Q12": "Mileva Marić",
    "Q13": "Nemo Obscurus",
    "Q14": "Amélie",
    "Q15": "Nemo Rarus",
}
_WIKIDATA = """
wd:Q42 rdfs:label "Douglas Adams"@mul ; schema:description "English writer"@en ;
  wdt:P31 wd:Q5 ; wdt:P19 wd:Q3012 ; wikibase:sitelinks 120 ; wdt:P2048 1.96 ; p:P2048 :tall .
:tall a wikibase:BestRank ; ps:P2048 1.96 ; psv:P2048 :m196 ; psn:P2048 :m196 .
:m196 wikibase:quantityAmount 1.96 ; wikibase:quantityUnit wd:Q11573 .
wd:Q937 skos:altLabel "Einstein"@en ; wdt:P31 wd:Q5 ; wdt:P19 wd:Q3012 ; wikibase:sitelinks 300 ;
  wdt:P18 <http://commons.wikimedia.org/wiki/Special:FilePath/Albert%20Einstein.jpg> ;
  wdt:P2048 175.0 ; p:P2048 :short ; wdt:P26 wd:Q12 ; p:P26 :marriage ; wdt:P214 "75121530" ;
  wdt:P569 "1879-03-14T00:00:00Z"^^xsd:dateTime .
:short a wikibase:BestRank ; ps:P2048 175.0 ; psv:P2048 :cm175 ; psn:P2048 :m175 .
:cm175 wikibase:quantityAmount 175.0 ; wikibase:quantityUnit wd:Q174728 .
:m175 wikibase:quantityAmount 1.75 ; wikibase:quantityUnit wd:Q11573 .
:marriage ps:P26 wd:Q12 ; pq:P580 "1903-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P580 :january ;
  pq:P582 <http://www.wikidata.org/.well-known/genid/0f3a> .
:january wikibase:timeValue "1903-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 10 .
wd:Q1048 wdt:P31 wd:Q5 ; wdt:P570 "-0043-03-15T00:00:00Z"^^xsd:dateTime ; p:P570 :ides .
:ides a wikibase:BestRank ; ps:P570 "-0043-03-15T00:00:00Z"^^xsd:dateTime ; psv:P570 :day .
:day wikibase:timeValue "-0043-03-15T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 11 .
wd:Q13 wdt:P569 <http://www.wikidata.org/.well-known/genid/77aa> ; wdt:P570 [] ;
  wdt:P18 <http://pictures.example/nemo.jpg> .
wd:Q183 wdt:P36 wd:Q64 ; wikibase:sitelinks 400 .
wd:Q142 wdt:P36 wd:Q90 ; wikibase:sitelinks 400 ; wdt:P1549 "French"@en, "francés"@es .
wd:Q64 wdt:P31 wd:Q5119 ; wdt:P17 wd:Q183 ; wdt:P1082 3755251.0 ; wikibase:sitelinks 300 ;
  wdt:P625 "Point(13.38 52.52)"^^<http://www.opengis.net/ont/geosparql#wktLiteral> .
wd:Q90 wdt:P31 wd:Q5119 ; wdt:P17 wd:Q142 ; wdt:P1082 2145906.0 ; wikibase:sitelinks 350 ;
  schema:description "capital of France"@en .
wd:Q5119 wdt:P279 :settlement . :settlement wdt:P279 wd:Q515 .
wd:Q16 rdfs:label "Paris"@en ; schema:description "Wikimedia disambiguation page"@en ;
  wikibase:sitelinks 390 .
wd:Q104123 wdt:P31 wd:Q11424 ; wdt:P57 wd:Q3772 .
wd:Q14 wdt:P31 wd:Q11424 ; wdt:P495 wd:Q142 .
wd:Q11 wdt:P31 wd:Q5 ; wdt:P27 wd:Q142 ; wdt:P106 wd:Q1028181 .
wd:P214 rdfs:label "VIAF ID"@en ; wikibase:directClaim wdt:P214 ; wikibase:claim p:P214 ;
  wikibase:propertyType wikibase:ExternalId .
wd:P19 skos:altLabel "born in"@en, "née in"@en ; schema:description "where someone was born"@en .
"""
_DBPEDIA = """
dbo:birthPlace a owl:ObjectProperty ; rdfs:label "birth place"@en .
dbo:director a owl:ObjectProperty ; rdfs:label "film director"@en .
dbo:capital a owl:ObjectProperty ; rdfs:label "capital"@en .
dbo:areaTotal a owl:DatatypeProperty ; rdfs:label "area total (m2)"@en .
<{r}Washington,_D.C.> rdfs:label "Washington, D.C."@en ; a dbo:City ; dbo:areaTotal 1.77123456e8 ;
  geo:lat "38.9"^^xsd:float ; geo:long "-77.0"^^xsd:float ; dbo:wikiPageWikiLink dbr:Ulm ;
  dbo:foundingDate "1790-07-16"^^xsd:date ; dbp:rank "first"@en .
dbr:Rome rdfs:label "Rome"@en ; a dbo:City ; dbo:foundingDate "-0753-04-21"^^xsd:date ; dbp:rank 3 .
dbr:Ulm rdfs:label "Ulm"@en ; a dbo:City ; dbo:foundingDate "1181-0-0"^^xsd:date ; dbp:rank 1 .
dbr:Albert_Einstein rdfs:label "Albert Einstein"@en ; dbo:birthPlace dbr:Ulm ; a dbo:Person ;
  dbo:thumbnail <http://commons.wikimedia.org/wiki/Special:FilePath/Einstein.jpg?width=300> .
dbr:Einstein rdfs:label "Einstein"@en ; dbo:wikiPageRedirects dbr:Albert_Einstein .
dbr:Mercury rdfs:label "Mercury"@en ; dbo:wikiPageDisambiguates <{r}Mercury_(planet)> .
<{r}Mercury_(planet)> rdfs:label "Mercury (planet)"@en ; a dbo:Planet .
<{r}Heat_(film)> rdfs:label "Heat (film)"@en ; dbo:director dbr:Michael_Mann .
dbr:Michael_Mann rdfs:label "Michael Mann"@en .
"""
PLAIN = """
@prefix : <http://library.example/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:book1 rdfs:label "The Silent Orchard" ; :author :Mara_Quill ; :publisher :Heron_Press .
:Mara_Quill :birthPlace :Tarnwick .
"""


def _prefixes(prefixes):
    return "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())


def wikidata():
    more = {"": "http://www.wikidata.org/value/", "pqv": WIKIDATA.prefixes["pq"] + "value/"}
    lines = [_prefixes({**WIKIDATA.prefixes, **more}), _WIKIDATA]
    lines += (f'wd:{item} rdfs:label "{label}"@en .' for item, label in _LABELS.items())
    lines += (
        f'wd:{name} rdfs:label "{label}"@en ; wikibase:directClaim wdt:{name} .'
        for name, label in _PROPERTIES.items()
    )
    lines += (
        f'wd:Q7{n:06} rdfs:label "Paris"@en ; wikibase:sitelinks {1 + n % 9} ; wdt:P1082 {n}.0 .'
        for n in range(NAMESAKES)
    )
    lines += (f"wd:Q8{n:06} wdt:P27 wd:Q142 ." for n in range(HUB))
    lines += (f"wd:Q9{n:06} wdt:P106 wd:Q1028181 ." for n in range(300))
    return "\n".join(lines)


def dbpedia():
    prefixes = {**DBPEDIA.prefixes, "geo": "http://www.w3.org/2003/01/geo/wgs84_pos#"}
    return _prefixes(prefixes) + _DBPEDIA.format(r=prefixes["dbr"])
