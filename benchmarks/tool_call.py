"""One tool call, against a small language model in llama.cpp with the tools in its prompt.

    python benchmarks/tool_call.py MODEL.gguf

Needs the package llama-cpp-python, which compiles llama.cpp for this CPU, and planner/ in the
folder that SEMGRAPH_DATA names. The requests are the first 12 of the planner's test chats that are
one request and one call. The language model keeps the tools in its cache, and writes as many
tokens as the right call has, whatever they say.
"""

import json
import sys
from itertools import islice
from pathlib import Path

import torch
from common import DATA, Table, report
from llama_cpp import Llama
from logs import planner_model
from timing import HEAD, in_turn, ratio

from spacy_semgraph import Router

FOLDER = DATA / "planner"


def table(path: Path) -> Table:
    threads = dict.fromkeys(["n_threads", "n_threads_batch"], torch.get_num_threads())
    model = Llama(str(path), n_ctx=2048, verbose=False, **threads)
    router = Router(planner_model(), lambda _: {"role": "assistant", "content": ""})
    tools = json.dumps(json.loads((FOLDER / "tools.json").read_bytes()))
    cases = []
    for line in (FOLDER / "test.jsonl").read_bytes().splitlines():
        match json.loads(line)["messages"]:
            case [system, user, {"tool_calls": [{"function": call}]}]:
                text = json.dumps(call | {"arguments": json.loads(call["arguments"])})
                cases.append(([system, user], len(model.tokenize(text.encode(), add_bos=False))))

    def generate(case: tuple[list[dict], int]) -> list[int]:
        messages, length = case
        chat = "\n".join(f"{own['role']}: {own['content']}" for own in messages)
        prompt = f"Answer with one call in JSON. The tools: {tools}\n{chat}\nassistant:"
        return list(islice(model.generate(model.tokenize(prompt.encode()), temp=0), length))

    things = {path.stem: generate, "ours": lambda case: router.route(case[0])}
    times, _ = in_turn(things, cases[:12], warm=1)
    yield from (HEAD, ratio("One call", times, *things))


if __name__ == "__main__":
    report("tool_call", table(Path(sys.argv[1])))
