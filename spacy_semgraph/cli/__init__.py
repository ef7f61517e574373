"""The ``spacy semgraph`` commands."""

import typer
from spacy.cli._util import app

from .check import check_cli
from .check_gpu import check_gpu_cli
from .common import OVERRIDES, reporting_errors
from .convert import convert_cli
from .evaluate import evaluate_cli
from .generate import generate_cli
from .parse import parse_cli
from .parse_corpus import parse_corpus_cli
from .serve import serve_cli
from .train import train_cli

semgraph_cli = typer.Typer(
    name="semgraph", help="Train and run parsers from sentences to programs.", no_args_is_help=True
)

semgraph_cli.command("train", context_settings=OVERRIDES)(reporting_errors(train_cli))
semgraph_cli.command("parse")(reporting_errors(parse_cli))
semgraph_cli.command("parse-corpus")(reporting_errors(parse_corpus_cli))
semgraph_cli.command("evaluate")(reporting_errors(evaluate_cli))
semgraph_cli.command("convert")(reporting_errors(convert_cli))
semgraph_cli.command("check")(reporting_errors(check_cli))
semgraph_cli.command("generate")(reporting_errors(generate_cli))
semgraph_cli.command("serve")(reporting_errors(serve_cli))
semgraph_cli.command("check-gpu")(reporting_errors(check_gpu_cli))
app.add_typer(semgraph_cli)
