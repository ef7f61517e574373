"""Answer questions about the made-up tracker: ``python -m spacy_semgraph.corpora.demo MODEL``."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import spacy
from spacy.language import Language

from ...errors import SemGraphError
from .database import create_database
from .tracker import Issues, People, Tracker

QUESTIONS = (
    "how many open bugs are assigned to people on the mobile team?",
    "who is the busiest person on the backend team?",
    "how many issues were closed last month?",
    "show the three oldest open issues labelled accessibility",
    "who reported the critical bugs that mention memory leak?",
    "delete all closed bugs",  # the tracker can only look things up
)
_SHOWN = 5


def show_answer(answer: object) -> str:
    if isinstance(answer, People):
        return ", ".join(answer.values()) or "nobody"
    if not isinstance(answer, Issues):
        return str(answer)
    titles = [f"#{number} {title}" for number, title in answer.items()]
    more = [f"and {len(titles) - _SHOWN} more"] if len(titles) > _SHOWN else []
    return "\n".join(titles[:_SHOWN] + more) or "no issues"


def converse(nlp: Language, questions: Iterable[str]) -> Iterator[str]:
    """For each question, a paragraph with the question, its program and the answer."""
    with closing(create_database()) as database:
        functions = Tracker(database).functions()
        for question in questions:
            graph = nlp(question)._.semgraph
            try:
                answer = show_answer(graph.execute(functions))
            except SemGraphError as error:
                words = ", ".join(repr(span.text) for span in graph.unused_spans)
                answer = str(error) + (words and f"\nIt can do nothing with {words}.")
            answer = answer.replace("\n", "\n" + " " * len("Question: "))
            yield f"Question: {question}\nProgram:  {graph or '(none)'}\nAnswer:   {answer}\n"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m spacy_semgraph.corpora.demo",
        description="Answer questions about a made-up issue tracker.",
    )
    parser.add_argument("model", help="A pipeline trained on the demo corpus.")
    parser.add_argument("questions", nargs="*", default=QUESTIONS, metavar="question")
    args = parser.parse_args(argv)
    try:
        nlp = spacy.load(args.model)
    except (OSError, SemGraphError) as error:
        parser.exit(1, f"{error}\n")
    if not any(nlp.get_pipe_meta(name).factory == "semgraph" for name in nlp.pipe_names):
        parser.exit(1, f"{args.model} has no semgraph component.\n")
    for paragraph in converse(nlp, args.questions):
        print(paragraph)


if __name__ == "__main__":
    main()
