"""The ways of saying one step, from a known thing X to the things that it leads to."""

import re
from dataclasses import dataclass, replace

from askgraph.training.generation import grammar
from askgraph.training.generation.grammar import agreeing, counted, gapped, inverted
from askgraph.training.generation.lists import Phrases, words
from askgraph.training.generation.text import DeadEnd, Dice, is_name, require, without_article

# The phrase book's keys, for a forward step and for an inverse one.
_KEYS = {
    "nouns": ("noun", "inverse noun"),
    "near verbs": ("verb", "back"),
    "far verbs": ("back", "verb"),
    "questions": ("ask", "inverse ask"),
    "tags": ("value tag", "tag"),
    "types": ("type", "inverse type"),
}
# "horror film" and "films" make "horror films".
_KIND_OF_WORK = re.compile(
    r" (film|movie|music|(video )?game|novel|(television|TV) (series|program))$"
)
_SPOT = re.compile("place|location|grave|tomb|head|home|site|stadium|source")
REQUEST = "(list|give me|name|tell me|show me|show|find|give me a list of|I need|can you list)"


@dataclass(frozen=True)
class Link:
    """Near verbs have X as their subject ("X was born in"), far verbs as their object."""

    dice: Dice
    phrases: Phrases
    inverse: bool
    x: str
    to_people: bool
    from_person: bool = False
    x_is_plural: bool = False
    demonym: str | None = None

    def _all(self, role: str) -> tuple[str, ...]:
        return self.phrases.get(_KEYS[role][self.inverse], ())

    def has(self, role: str) -> bool:
        return bool(self._all(role))

    def phrase(self, key: str, **slots: str) -> str:
        """A phrase under one of the book's keys."""
        return self.dice.say(self.dice.favour(self.phrases.get(key, ())), X=self.x, **slots)

    def one(self, role: str) -> str:
        return self.phrase(_KEYS[role][self.inverse])

    def _fitting(self, role: str) -> list[str]:
        """The templates that can take X, which may be a long phrase or lack a demonym."""
        return [
            template
            for template in self._all(role)
            if (self.demonym or not re.search(r"\bD\b", template))
            and not (self.dice.is_plain and template[0] == "X" and " " in self.x)
            and (is_name(self.x) or not re.search("X's|X _", template) or self.x.islower())
        ]

    def near_verb(self) -> str:
        by_noun = not self.has("near verbs") or self.dice.oddly(0.12)
        if by_noun and self.inverse and "noun" in self.phrases:
            return self.dice.say("(is|is|was) the N of", N=self.phrase("noun"))
        return self.one("near verbs")

    def predicate(self, many: bool = False, negated: bool = False) -> str:
        """What is true of the answers: "were born in X"."""
        after = ""
        if self.has("far verbs") and (self.dice.chance(0.9) or "noun" not in self.phrases):
            verb = self.one("far verbs")
        elif self.inverse:
            require(not self.dice.is_plain or self.dice.chance(0.05))
            owner = "their" if many else "" if self.to_people else "its"
            verb, after = "has", f" as {owner} {self.phrase('noun')}"
        else:
            verb = self.dice.say("(is|is|was) (a|the) N of", N=self.phrase("noun"))
        verb = (
            grammar.denied(verb, many, self.dice.chance(0.3)) if negated else agreeing(verb, many)
        )
        return f"{verb} {self.x}{after}"

    def that(self) -> str:
        return self.dice.say("(who|who|that)" if self.to_people else "(that|that|which)")

    def tagged(self, head: str) -> str | None:
        """A noun with a short modifier, which leaves room for another: "films by X"."""
        tags = self._fitting("tags")
        require(not (self.demonym and head.startswith("US ")))  # "American US states"
        if self.demonym and "D _" in tags and self.dice.chance(0.6):
            return f"{self.demonym} {head}"
        if tags and self.dice.chance(0.65):
            tag = self.dice.favour(tags)
            x = _KIND_OF_WORK.sub("", without_article(self.x)) if tag[0] == "X" else self.x
            return self.dice.say(tag, X=x, _=head, D=self.demonym or "")
        if self.has("far verbs") and (verb := grammar.reduced(self.one("far verbs"))):
            return f"{head} {verb} {self.x}"
        return None

    def modified(self, head: str, many: bool) -> str:
        """The noun, narrowed to the answers: "films that X directed"."""
        dice = self.dice
        if dice.chance(0.65) and (short := self.tagged(head)):
            return short
        if self.inverse and "noun" in self.phrases and dice.chance(0.15):
            frame = "H (with the|with) N X" if dice.oddly(0.4) else "H whose N (is|is|was) X"
            return dice.say(frame, H=head, N=self.phrase("noun"), X=self.x)
        if self.has("near verbs") and (dice.chance(0.5) or not self.has("far verbs")):
            verb = agreeing(self.one("near verbs"), self.x_is_plural)
            bare, preposition = grammar.split_preposition(verb)
            if preposition in ("in", "at") and dice.chance(0.5):
                where = "where" if self._asks("where") else f"{preposition} which"
                return f"{head} {where} {self.x} {bare}"
            return f"{head} {dice.pick((self.that(), ''))} {self.x} {gapped(verb)}"
        return f"{head} {self.that()} {self.predicate(many)}"

    def owned(self, noun: str) -> str:
        """ "the capital of X", "X's capital" or "the Peruvian capital"."""
        if self.demonym and "adjective" in self.phrases and self.dice.chance(0.15):
            return f"the {self.demonym} {noun}"
        is_chain = is_name(self.x.partition("'s ")[0]) and not self.x_is_plural
        can_own = is_name(self.x) or (is_chain and not self.dice.is_plain)
        if can_own and (self.dice.chance(0.55) if self.from_person else self.dice.oddly(0.2)):
            return f"{self.x}'s {noun}"
        return f"the {noun} {'for' if self.dice.oddly(0.03) else 'of'} {self.x}"

    def the(self, many: bool = False) -> str:
        """The answers as a noun phrase that implies no class."""
        if self.has("nouns") and self.dice.chance(0.85):
            return self.owned(counted(self.one("nouns"), many))
        if self.to_people or self.has("types"):
            head = "person" if self.to_people else self.one("types")
            return "the " + self.modified(counted(head, many), many)
        return self.owned(counted(self.one("nouns"), many))

    def _asks(self, word: str) -> bool:
        return not self.inverse and word in self.phrases.get("wh", ())

    def _pronoun(self) -> str:
        return "who" if self.to_people else "what"

    def which(self, wh: str, many: bool = False) -> str:
        """A question that opens with `wh`: "who", "which films", "how many people"."""
        can_front = self.has("near verbs") or (self.inverse and "noun" in self.phrases)
        fronts = self.dice.chance(0.55) if self.has("near verbs") else self.dice.oddly(0.1)
        if not can_front or (
            not fronts and (self.has("far verbs") or self.dice.is_plain and self.inverse)
        ):
            predicate = self.predicate(many)
            # "What instrument is an instrument of X?"
            require(not (self.dice.is_plain and " " in wh and wh.split()[-1] in predicate))
            return f"{wh} {predicate}"
        verb = self.near_verb()
        bare, preposition = grammar.split_preposition(verb)
        if (
            preposition in ("in", "at", "on", "for", "from", "to")
            and " " in wh
            and self.dice.chance(0.3)
        ):
            return f"{preposition} {wh} {inverted(self.x, bare, self.x_is_plural)}"
        if self.dice.oddly(0.06):
            return f"{self.x} {agreeing(gapped(verb), self.x_is_plural)} {wh}"
        return f"{wh} {inverted(self.x, gapped(verb), self.x_is_plural)}"

    def _adverbial(self) -> str:
        """A question with "where" or "when", which swallow the verb's preposition."""
        verb = self.near_verb()
        bare, preposition = grammar.split_preposition(verb)
        if preposition not in ("in", "at", "on", "from"):
            return self._by_noun(False)
        clause = inverted(self.x, verb if preposition == "from" else bare, self.x_is_plural)
        return f"{'where' if self._asks('where') else 'when'} {clause}"

    def _by_noun(self, many: bool) -> str:
        noun = counted(self.one("nouns"), many)
        # "The languages used of X", "the part of X".
        require(not (self.dice.is_plain and re.search(r"ed$|^parts?$|[A-Z].* [A-Z]", noun)))
        if "current" in self.phrases and not self.inverse and self.dice.chance(0.2):
            now = "(the current N of X|the N of X (now|today|right now|at present))"
            answers = self.dice.say(now, N=noun, X=self.x)
            return f"{self._pronoun()} {agreeing('is', many)} {answers}"
        answers = self.owned(noun)
        if self.to_people and not many and is_name(self.x) and self.dice.chance(0.08):
            return self.dice.say("what (is|was) (the name of A|A called|A's name)", A=answers)
        if self.dice.chance(0.15):
            opener = REQUEST if many else "(name|give me|tell me|show me|find|what is the name of)"
            if self._asks("when") or "value" in self.phrases.get("wh", ()):
                opener = "(give me|tell me|show me|find|I need)"
            return f"{self.dice.say(opener)} {answers}"
        wh = (
            "where"
            if self._asks("where") and _SPOT.search(noun) and self.dice.chance(0.4)
            else self._pronoun()
        )
        return f"{wh} {agreeing(self.dice.say('(is|is|is|was)'), many)} {answers}"

    def _telling(self) -> "Link":
        """Without verbs like "is in", which after a bare "what" could mean any relation."""
        vague = set(words("verbs")["vague"])
        verbs = {
            key: tuple(v for v in self.phrases.get(key, ()) if set(re.findall(r"\w+", v)) - vague)
            for key in _KEYS["near verbs"]
        }
        return replace(self, phrases={**self.phrases, **verbs})

    def question(self, many: bool = False) -> str:
        """Any question whose answers are all that the step leads to."""
        many = many and not {"when", "value"} & set(self.phrases.get("wh", ()))
        has_verbs = self.has("near verbs") or self.has("far verbs") or self.inverse
        telling = self._telling()
        is_clear = telling.has("near verbs") or telling.has("far verbs")
        is_adverbial = self.has("near verbs") and (self._asks("where") or self._asks("when"))
        idioms = [] if self.x_is_plural else self._fitting("questions")
        weights = {
            "idiom": min(len(idioms), 5),
            "noun": 3.5 * self.has("nouns"),
            "adverb": 4 * is_adverbial,
            "pronoun": (0.2 if is_adverbial else 1.2 if self.has("types") else 3) * is_clear,
            "vague": 0.05 * has_verbs * (not self.dice.is_plain),
            "type": 2.5 * (has_verbs and self.has("types")),
        }
        if self.dice.is_plain and " of " in self.x and not is_name(self.x):
            # A preposition at the end is lost behind a long phrase.
            weights["pronoun"] = weights["type"] = 0
        if self.dice.is_plain and not self.to_people and (is_adverbial or self.has("types")):
            weights["pronoun"] = 0  # "What is Bengali spoken in?"
        if not any(weights.values()):
            raise DeadEnd
        match self.dice.choices(list(weights), list(weights.values()))[0]:
            case "idiom":
                return self.dice.say(self.dice.favour(idioms), X=self.x, D=self.demonym or "")
            case "noun":
                return self._by_noun(many)
            case "adverb":
                return self._adverbial()
            case "pronoun":
                return telling.which(self._pronoun())
            case "vague":
                # Beside a noun or a type it is rare; alone, it is left to questions with a class.
                require(not self.inverse or self.dice.chance(0.25))
                return self.which(self._pronoun())
        head = counted(self.one("types"), many)
        return self.which(self.dice.say("(what|which) H", H=head), many)

    def yes_no(self, y: str) -> str:
        """Asks whether the step leads to Y."""
        dice = self.dice
        if self.has("nouns") and (dice.chance(0.3) or not self.has("near verbs")):
            answers = self.owned(self.one("nouns"))
            return dice.say("(is|is|was) (Y A|Y A|A Y)", Y=y, A=answers)
        if self.has("far verbs") and dice.chance(0.5):
            return f"{inverted(y, self.one('far verbs'))} {self.x}"
        if dice.chance(0.06):
            return f"is it true that {self.x} {self.near_verb()} {y}"
        return f"{inverted(self.x, self.near_verb())} {y}"
