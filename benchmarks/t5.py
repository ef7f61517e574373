"""A generating baseline: t5-small, fine-tuned on GeoQuery's pairs. `python benchmarks/t5.py`."""

import random
import time
from collections.abc import Callable
from pathlib import Path

import torch
from common import rows
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_semgraph.model.linear import cpu_has_bfloat16

FOLDER = Path("training", "t5-geoquery-iid")
NAME, SECONDS, RATE = "google-t5/t5-small", 30 * 60, 1e-3


def fine_tune() -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # tiny gradients would slow a CPU down severalfold
    rng, pairs = random.Random(0), rows("geoquery-iid", "train")
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModelForSeq2SeqLM.from_pretrained(NAME).train()
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    start, steps = time.monotonic(), 0
    while (done := (time.monotonic() - start) / SECONDS) < 1:
        pool = sorted(rng.sample(pairs, 48), key=lambda pair: len(str(pair.graph)))
        for batch in (pool[i : i + 16] for i in rng.sample(range(0, 48, 16), 3)):
            texts, programs = [p.text for p in batch], [str(p.graph) for p in batch]
            inputs = tokenizer(texts, text_target=programs, padding=True, return_tensors="pt")
            inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
            with torch.autocast("cpu", torch.bfloat16, enabled=cpu_has_bfloat16()):
                loss = model(**inputs).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.param_groups[0]["lr"] = RATE * min((steps + 1) / 30, 1 - done)
            optimizer.step()
            optimizer.zero_grad()
            steps += 1
    torch.set_flush_denormal(False)
    print(f"t5-small: {steps} steps of 16 rows on {torch.get_num_threads()} threads")
    tokenizer.save_pretrained(FOLDER)
    model.save_pretrained(FOLDER)


def load() -> Callable[[list[str]], list[str]]:
    """A function from sentences to programs: greedy, with the cache, in batches of like length."""
    if not FOLDER.exists():
        fine_tune()
    tokenizer = AutoTokenizer.from_pretrained(FOLDER)
    model = AutoModelForSeq2SeqLM.from_pretrained(FOLDER).eval()

    def generate(texts: list[str]) -> list[str]:
        order, found = sorted(range(len(texts)), key=lambda i: len(texts[i])), {}
        for batch in (order[i : i + 32] for i in range(0, len(order), 32)):
            inputs = tokenizer([texts[i] for i in batch], padding=True, return_tensors="pt")
            with torch.inference_mode():
                ids = model.generate(**inputs, max_new_tokens=128, do_sample=False, use_cache=True)
            found.update(
                zip(batch, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True)
            )
        return [found[i] for i in range(len(texts))]

    return generate


if __name__ == "__main__":
    fine_tune()
