"""Prints t5-small's median seconds for 30 tokens, over the questions on standard input.

It runs in an environment of its own, since transformers needs an older tokenizers than askgraph.
"""

import sys
import time
from statistics import median

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

_MODEL, _TOKENS = "google-t5/t5-small", 30


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(_MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(_MODEL)

    def seconds(question: str) -> float:
        began = time.perf_counter()
        inputs = tokenizer(question, return_tensors="pt")
        model.generate(**inputs, min_new_tokens=_TOKENS, max_new_tokens=_TOKENS)
        return time.perf_counter() - began

    print(median(map(seconds, sys.stdin)))


if __name__ == "__main__":
    main()
