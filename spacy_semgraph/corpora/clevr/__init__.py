"""CLEVR (Johnson et al. 2017) and CLOSURE (Bahdanau et al. 2019): questions about scenes."""

import gzip
import json
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ...datafiles import Row, Table
from ...errors import Problem, SemGraphError
from ...grammar import Grammar
from ...pipeline.pairs import Pairs, parse_table
from ..corpus import Answer, Corpus, check_split, locate
from .executor import ATTRIBUTES, Scene, execute
from .programs import to_funql

GRAMMAR = Path(__file__).with_name("grammar.txt")

_OFFICIAL_DEV_ROWS = 5000
_ANSWERS_ONLY = "val-questions-no-programs/answer_only_2k_results.json"
_QUESTIONS_PER_SCENE = 10
_STAND_INS = "These questions are stand-ins: scores on them are not comparable with published ones."


class Question(NamedTuple):
    record: dict[str, Any]
    file: str
    line: int


def load(data: Path, split: str) -> Corpus:
    """The official questions if they are there, and else the stand-ins in ``generated/``."""
    check_split(split, ["iid", "closure"])
    folder = data / "clevr"
    official = (folder / "questions").is_dir()
    if not official and not (folder / "generated").is_dir():
        raise SemGraphError(
            f"{folder} holds neither questions/ nor generated/. Unpack questions/ and scenes/ "
            "of CLEVR v1.0 there, or name the folder that holds the corpora with --vars.data."
        )
    train, dev, test = _read_official(folder, split) if official else _read_generated(folder, split)
    scenes = "CLEVR_val_scenes.json" if official else "CLEVR_val_scenes_500.json"
    corpus = Corpus(
        train=_to_pairs(train),
        dev=_to_pairs(dev),
        test=_to_pairs(test),
        grammar=Grammar.from_file(GRAMMAR),
        cases={q.line: q.record["family"] for q in test if "family" in q.record},
        answers={q.line: _answer(q.record) for q in test},
        worlds=_read_scenes(locate(folder / "scenes", scenes)),
    )
    if not official:
        corpus.test.notes.append(_STAND_INS)
    if (folder / _ANSWERS_ONLY).is_file():
        corpus.questions = [
            (row["question"], Answer(row["ground_truth"], str(i // _QUESTIONS_PER_SCENE)))
            for i, row in enumerate(_read_json(folder / _ANSWERS_ONLY)["results"])
        ]
    return corpus


def _read_generated(folder: Path, split: str) -> list[list[Question]]:
    parts = ("train", "dev", "test" if split == "iid" else "closure")
    return [_read_questions(locate(folder, f"generated/{part}.jsonl")) for part in parts]


def _read_official(folder: Path, split: str) -> list[list[Question]]:
    """As in the thesis, dev rows come out of train, and the test rows are CLEVR's val set."""
    train = _read_questions(locate(folder, "questions/CLEVR_train_questions.json"))
    random.Random(0).shuffle(train)
    cut = min(_OFFICIAL_DEV_ROWS, len(train) // 10)
    if split == "iid":
        test = _read_questions(locate(folder, "questions/CLEVR_val_questions.json"))
    else:
        records = [
            question.record | {"family": path.stem.removesuffix("_val")}
            for path in sorted(folder.glob("closure/*_val.json"))
            for question in _read_questions(path)
        ]
        if not records:
            raise SemGraphError(f"Put CLOSURE's *_val.json files in {folder / 'closure'}.")
        test = _number(records, folder / "closure")
    return [train[cut:], train[:cut], test]


def _read_questions(path: Path) -> list[Question]:
    """Read an official file, or JSON Lines with the same fields."""
    content = _read_json(path)
    return _number(content if isinstance(content, list) else content["questions"], path)


def _read_scenes(path: Path) -> dict[str, Scene]:
    """The scenes by their image's index, with only what programs ask about."""
    return {
        str(scene["image_index"]): {
            "objects": [{name: thing[name] for name in ATTRIBUTES} for thing in scene["objects"]],
            "relationships": scene["relationships"],
        }
        for scene in _read_json(path)["scenes"]
    }


def _to_pairs(questions: Iterable[Question]) -> Pairs:
    table = Table()
    for record, file, line in questions:
        try:
            table.rows.append(Row(record["question"], to_funql(record["program"]), file, line))
        except LookupError:
            table.problems.append(Problem(file, line, "The program is missing or damaged."))
    return parse_table(table, "funql")


def _number(records: list[dict[str, Any]], path: Path) -> list[Question]:
    return [Question(record, str(path), line) for line, record in enumerate(records, 1)]


def _answer(record: dict[str, Any]) -> Answer:
    """The generators write booleans and integers where the released files have strings."""
    value = record["answer"]
    text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return Answer(text, str(record["image_index"]))


def _read_json(path: Path) -> Any:
    """The official files are larger than ``read_text`` takes."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            return list(map(json.loads, file)) if ".jsonl" in path.suffixes else json.load(file)
    except (ValueError, EOFError) as error:
        raise SemGraphError(f"{path} is damaged: {error}") from None
