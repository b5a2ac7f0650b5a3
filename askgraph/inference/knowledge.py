"""What training found out about guessing and ordering on one graph."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path as Folder

from askgraph.errors import AskgraphError
from askgraph.inference.fitting import Trial
from askgraph.inference.intent import Intent
from askgraph.inference.rules import Rules
from askgraph.inference.walks import Path
from askgraph.query.model import Step

INFERENCE_FILE = "inference.json"
_CERTAIN = 0.8
_FEWEST_GAPS = 30
_LEAST_HITS, _LEAST_GAIN = 0.2, 0.05


@dataclass(frozen=True)
class Knowledge:
    rules: Mapping[Step, Rules] = field(default_factory=dict)
    taught: Collection[Path] = ()
    """The chains that the user's training questions kept asking for."""
    trial: Trial = Trial()
    sees_gaps: bool = False
    """Whether a taught chain without results may overrule a reading that has some."""
    rarest_first: Collection[Step] = ()
    """The last steps after which training's answers favoured the least connected entity."""

    def is_taught(self, intent: Intent) -> bool:
        return intent.steps in self.taught and intent.certainty >= _CERTAIN

    @property
    def works(self) -> bool:
        """Whether hidden edges were found often, and more often than by ignoring the graph."""
        gaps, hits, by_commonest = self.trial
        least = max(_LEAST_HITS * gaps, by_commonest + _LEAST_GAIN * gaps)
        return gaps >= _FEWEST_GAPS and hits >= least

    def __str__(self) -> str:
        gaps, hits, by_commonest = self.trial
        if gaps < _FEWEST_GAPS:
            return "Inference is off: there were too few edges to try it on."
        return (
            f"Inference is {'on' if self.works else 'off'}: it filled {hits / gaps:.0%}"
            f" of {gaps:,} hidden gaps, and the commonest value {by_commonest / gaps:.0%}."
        )

    def save(self, folder: Folder) -> None:
        rules = [(step, rules.to_json()) for step, rules in self.rules.items()]
        fields: dict[str, object] = {
            "trial": self.trial,
            "taught": sorted(self.taught),
            "rules": rules,
        }
        fields["sees_gaps"] = self.sees_gaps
        fields["rarest_first"] = sorted(self.rarest_first)
        (folder / INFERENCE_FILE).write_text(json.dumps(fields))

    @classmethod
    def load(cls, folder: Folder) -> "Knowledge":
        """Empty for models that were not fitted to a graph."""
        path = folder / INFERENCE_FILE
        try:
            fields = json.loads(path.read_text())
            return cls(
                {Step(*step): Rules.from_json(rules) for step, rules in fields["rules"]},
                {tuple(Step(*step) for step in chain) for chain in fields["taught"]},
                Trial(*fields["trial"]),
                fields["sees_gaps"],
                {Step(*step) for step in fields.get("rarest_first", ())},
            )
        except FileNotFoundError:
            return cls()
        except (ValueError, TypeError, KeyError) as error:
            raise AskgraphError(f"{path} is damaged. Train the graph again.") from error
