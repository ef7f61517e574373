"""Read the functions of a Python file from its text. Nothing in the file is run."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from inspect import Parameter

from ...errors import GrammarError
from .algebra import bare_options, fits
from .hints import Anything, Argument, Function, Hint, ListOf, Named
from .source_names import Unreadable
from .source_types import Module

_Def = ast.FunctionDef | ast.AsyncFunctionDef


def read_source(text: str, source: str) -> list[Function]:
    """The public top-level functions: those in ``__all__``, or else without a leading ``_``."""
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        raise GrammarError(f"{source}:{error.lineno or 1}: {error.msg}.") from None
    except (MemoryError, RecursionError, ValueError):
        raise GrammarError(f"{source}: The file cannot be read as Python.") from None
    module = Module(tree)
    definitions = {node.name: node for node in tree.body if isinstance(node, _Def)}
    exported = module.exported()
    functions, faults = [], []
    for name, node in definitions.items():
        public = not name.startswith("_") if exported is None else name in exported
        if not public or module.registers_value_type(node):
            continue
        try:
            returns = Anything() if node.returns is None else module.result(node.returns)
            arguments = list(_arguments(node.args, module))
            functions.append(Function(name, arguments, returns, f"{source}:{node.lineno}"))
        except Unreadable as error:
            faults.append(f"{source}:{error}")
        except RecursionError:
            faults.append(f"{source}:{node.lineno}: A type of {name} is defined by itself.")
    results = [f.returns for f in functions if f.returns != Anything()]
    faults += [
        f"{function.origin}: Cannot tell what {hint} is, the type of {argument.name!r}: the file "
        "neither defines nor returns it. Define it here, or import the functions and call "
        "Grammar.from_functions."
        for function in functions
        for argument in function.arguments
        for hint in _foreign(argument.hint, module)
        if not any(fits(result, hint) or fits(result, argument.hint) for result in results)
    ]
    if faults:
        raise GrammarError("\n".join(dict.fromkeys(faults)))
    if not functions:
        raise GrammarError(f"{source}: The file has no public top-level functions.")
    return functions


def _foreign(hint: Hint, module: Module) -> Iterator[Named]:
    """The types in a hint that come from other files. Any of them might be an enum."""
    for option, _ in bare_options(hint):
        if isinstance(option, ListOf):
            yield from _foreign(option.item, module)
        elif isinstance(option, Named) and not module.defines(option.key):
            yield option


def _arguments(args: ast.arguments, module: Module) -> Iterator[Argument]:
    def read(arg: ast.arg, kind: object, default: ast.expr | None) -> Argument:
        argument = module.argument(arg.arg, arg.annotation, default)
        return replace(argument, required=argument.required and arg is not args.vararg, kind=kind)

    placed = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(placed) - len(args.defaults)) + args.defaults
    for arg, default in zip(placed, defaults, strict=True):
        kind = Parameter.POSITIONAL_OR_KEYWORD if arg in args.args else Parameter.POSITIONAL_ONLY
        yield read(arg, kind, default)
    if args.vararg is not None:
        yield read(args.vararg, Parameter.VAR_POSITIONAL, None)
    for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True):
        yield read(arg, Parameter.KEYWORD_ONLY, default)
