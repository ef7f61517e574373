"""A generating baseline: t5-small, fine-tuned on a converted split's pairs.

`python benchmarks/t5.py jobs-iid nlmaps-iid overnight-calendar` trains and scores one for each.
It holds out the dev rows that our parser does, and keeps the weights that do best on them.
"""

import copy
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from common import rows, share
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_semgraph import ProgramError, SemGraph
from spacy_semgraph.model.linear import cpu_has_bfloat16
from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.training.planning import hold_out

NAME, RATE, BATCH = "google-t5/t5-small", 1e-3, 8
SECONDS = 60 * 60  # of the processor's time, on one thread
CHECK, PATIENCE = 120, 4  # it stops after so many checks, so many steps apart, without a gain


def fine_tune(split: str) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # tiny gradients would slow a CPU down severalfold
    rng, (train, dev) = random.Random(0), hold_out(rows(split, "train"), 0)
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModelForSeq2SeqLM.from_pretrained(NAME)
    marks = {mark for pair in train for mark in str(pair.graph)}
    tokenizer.add_tokens(sorted(m for m in marks if tokenizer.unk_token_id in tokenizer.encode(m)))
    model.resize_token_embeddings(max(len(tokenizer), model.config.vocab_size))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    start, steps, best, kept, best_step = time.process_time(), 0, -1, None, 0
    while (done := (time.process_time() - start) / SECONDS) < 1:
        pool = sorted(rng.sample(train, 6 * BATCH), key=lambda pair: len(str(pair.graph)))
        for i in rng.sample(range(0, len(pool), BATCH), 6):
            with torch.autocast("cpu", torch.bfloat16, enabled=cpu_has_bfloat16()):
                loss = model.train()(**_encode(tokenizer, pool[i : i + BATCH])).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.param_groups[0]["lr"] = RATE * min((steps + 1) / 30, 1 - done)
            optimizer.step()
            optimizer.zero_grad()
            steps += 1
        if steps % CHECK == 0 or time.process_time() - start >= SECONDS:
            right = _count_right(tokenizer, model, dev)
            print(f"{split}: step {steps}, {right} of {len(dev)} dev rows", flush=True)
            if right > best or not right:
                best, kept, best_step = right, copy.deepcopy(model.state_dict()), steps
            elif steps - best_step >= PATIENCE * CHECK:
                break
    torch.set_flush_denormal(False)
    why = "its time was up" if done >= 1 else "its dev score stopped rising"
    print(f"{split}: {why} after {(time.process_time() - start) / 60:.0f} min and {steps} steps")
    model.load_state_dict(kept)
    tokenizer.save_pretrained(_folder(split))
    model.save_pretrained(_folder(split))


def _folder(split: str) -> Path:
    return Path("training", f"t5-{split}")


def _encode(tokenizer: Any, pairs: list[Pair]) -> Any:
    texts, programs = [pair.text for pair in pairs], [str(pair.graph) for pair in pairs]
    inputs = tokenizer(texts, text_target=programs, padding=True, return_tensors="pt")
    inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
    return inputs


@torch.no_grad()
def _count_right(tokenizer: Any, model: Any, pairs: list[Pair]) -> int:
    """Greedy decoding gives a program just if each piece is the best after those before it."""
    right = 0
    for i in range(0, len(pairs), BATCH):
        inputs = _encode(tokenizer, pairs[i : i + BATCH])
        best, labels = model.eval()(**inputs).logits.argmax(-1), inputs["labels"]
        right += int(((best == labels) | (labels < 0)).all(-1).sum())
    return right


def load(split: str) -> Callable[[list[str]], list[str]]:
    """A function from sentences to programs: greedy, with the cache, in batches of like length."""
    if not _folder(split).exists():
        fine_tune(split)
    tokenizer = AutoTokenizer.from_pretrained(_folder(split))
    model = AutoModelForSeq2SeqLM.from_pretrained(_folder(split)).eval()

    def generate(texts: list[str]) -> list[str]:
        order, found = sorted(range(len(texts)), key=lambda i: len(texts[i])), {}
        for batch in (order[i : i + 32] for i in range(0, len(order), 32)):
            inputs = tokenizer([texts[i] for i in batch], padding=True, return_tensors="pt")
            with torch.inference_mode():
                ids = model.generate(**inputs, max_new_tokens=320, do_sample=False, use_cache=True)
            found.update(
                zip(batch, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True)
            )
        return [found[i] for i in range(len(texts))]

    return generate


def is_right(program: str, gold: SemGraph) -> bool:
    """Spaces do not count against it, since its tokenizer loses some and adds others."""
    if "".join(program.split()) == "".join(str(gold).split()):
        return True
    try:
        return SemGraph.from_text(program, gold.style.notation) == gold
    except ProgramError:
        return False


if __name__ == "__main__":
    for name in sys.argv[1:]:
        test = rows(name, "test")
        programs = load(name)([pair.text for pair in test])
        marks = [is_right(own, pair.graph) for own, pair in zip(programs, test, strict=True)]
        print(f"{name}: t5-small gets {share(marks)}", flush=True)
