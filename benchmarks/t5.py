"""A generating baseline: t5-small, fine-tuned on a converted split's pairs.

`python benchmarks/t5.py` trains and scores one for each of three runs.
It holds out the dev rows that our parser does, and keeps the weights that do best on them.
Two things make it quicker: a common word of the programs is one piece, and it
chooses only among the pieces of the training programs and of its input.
"""

import copy
import random
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from common import Table, main, percent, rows
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_semgraph import ProgramError, SemGraph
from spacy_semgraph.model.linear import cpu_has_bfloat16
from spacy_semgraph.pipeline.pairs import Pair
from spacy_semgraph.training.planning import hold_out

NAME, RATE, BATCH = "google-t5/t5-small", 1e-3, 8
SECONDS = 60 * 60  # of the processor's time, on one thread
CHECK, PATIENCE = 120, 3  # it stops after so many checks, so many steps apart, without a gain


def fine_tune(split: str) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # tiny gradients would slow a CPU down severalfold
    rng, (train, dev) = random.Random(0), hold_out(rows(split, "train"), 0)
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    model = AutoModelForSeq2SeqLM.from_pretrained(NAME)
    _add_pieces(tokenizer, model, train)
    written = _written(tokenizer, train)
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    start, steps, best, kept, best_step = time.process_time(), 0, -1, None, 0
    while (done := (time.process_time() - start) / SECONDS) < 1:
        pool = sorted(rng.sample(train, 6 * BATCH), key=lambda pair: len(str(pair.graph)))
        for i in rng.sample(range(0, len(pool), BATCH), 6):
            with torch.autocast("cpu", torch.bfloat16, enabled=cpu_has_bfloat16()):
                logits, gold = _logits(tokenizer, model.train(), pool[i : i + BATCH], written)
                loss = torch.nn.functional.cross_entropy(logits.transpose(1, 2), gold)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.param_groups[0]["lr"] = RATE * min((steps + 1) / 30, 1 - done)
            optimizer.step()
            optimizer.zero_grad()
            steps += 1
        if steps % CHECK == 0 or time.process_time() - start >= SECONDS:
            right = _count_right(tokenizer, model, dev, written)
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


def _add_pieces(tokenizer: Any, model: Any, train: list[Pair]) -> None:
    """Those of common words that sentences lack, and of marks that T5 lacks."""
    programs, said = [str(pair.graph) for pair in train], " ".join(pair.text for pair in train)
    word = r"\( [a-z]+ (?:[A-Z]+\.\w+)?|[\w.]+\(|'[^']+'|[a-zA-Z][\w.]+"
    counts = Counter(found.strip() for own in programs for found in re.findall(word, own))
    new = [
        own for own, n in counts.items() if n >= 20 and own.strip("'").lower() not in said.lower()
    ]
    new += [
        m for m in sorted(set("".join(programs))) if tokenizer.unk_token_id in tokenizer.encode(m)
    ]
    pieces = {own: tokenizer.encode(own, add_special_tokens=False) for own in new}
    tokenizer.add_tokens(new)
    model.resize_token_embeddings(max(len(tokenizer), model.config.vocab_size), mean_resizing=False)
    table = model.get_input_embeddings().weight.data
    for own, old in pieces.items():
        table[tokenizer.convert_tokens_to_ids(own)] = table[old].sum(0) / len(old) ** 0.5


def _written(tokenizer: Any, train: list[Pair]) -> torch.Tensor:
    return torch.tensor(sorted({i for pair in train for i in tokenizer.encode(str(pair.graph))}))


def _logits(
    tokenizer: Any, model: Any, pairs: list[Pair], written: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """Of each piece of these programs, given those before it, and which logit is right."""
    texts, programs = [pair.text for pair in pairs], [str(pair.graph) for pair in pairs]
    inputs = tokenizer(texts, text_target=programs, padding=True, return_tensors="pt")
    labels = inputs.pop("labels")
    hidden = model.decoder(
        input_ids=model.prepare_decoder_input_ids_from_labels(labels),
        encoder_hidden_states=model.encoder(**inputs)[0],
        encoder_attention_mask=inputs["attention_mask"],
        use_cache=False,
    )[0]
    allowed = torch.cat([written, inputs["input_ids"].ravel(), labels.ravel()]).unique()
    gold = torch.searchsorted(allowed, labels).masked_fill(labels == tokenizer.pad_token_id, -100)
    return hidden @ model.lm_head.weight[allowed].T / hidden.shape[-1] ** 0.5, gold


@torch.no_grad()
def _count_right(tokenizer: Any, model: Any, pairs: list[Pair], written: torch.Tensor) -> int:
    """Greedy decoding gives a program just if each piece is the best after those before it."""
    right = 0
    for i in range(0, len(pairs), BATCH):
        logits, gold = _logits(tokenizer, model.eval(), pairs[i : i + BATCH], written)
        right += int(((logits.argmax(-1) == gold) | (gold < 0)).all(-1).sum())
    return right


def load(split: str) -> Callable[[list[str]], list[str]]:
    """A function from sentences to programs: greedy, with the cache, in batches of like length."""
    if not _folder(split).exists():
        fine_tune(split)
    tokenizer = AutoTokenizer.from_pretrained(_folder(split))
    model = AutoModelForSeq2SeqLM.from_pretrained(_folder(split)).eval()
    written = _written(tokenizer, hold_out(rows(split, "train"), 0)[0])

    def generate(texts: list[str]) -> list[str]:
        order, found = sorted(range(len(texts)), key=lambda i: len(texts[i])), {}
        for batch in (order[i : i + 32] for i in range(0, len(order), 32)):
            inputs = tokenizer([texts[i] for i in batch], padding=True, return_tensors="pt")
            barred = torch.full([model.config.vocab_size], -torch.inf)
            barred[written] = barred[inputs["input_ids"]] = 0
            within = [lambda _, scores, barred=barred: scores + barred]
            with torch.inference_mode():
                ids = model.generate(**inputs, max_new_tokens=160, logits_processor=within)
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


def t5() -> Table:
    yield ["Run", "t5-small's exact match"]
    for name in ("jobs-iid", "nlmaps-iid", "overnight-calendar"):
        test = rows(name, "test")
        programs = load(name)([pair.text for pair in test])
        marks = [is_right(own, pair.graph) for own, pair in zip(programs, test, strict=True)]
        yield [f"`{name}`", percent(marks)]


if __name__ == "__main__":
    main(t5)
