"""Read the functions of a Python file from its text. Nothing in the file is run."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import replace
from inspect import Parameter

from ...errors import GrammarError
from .algebra import bare_options, types_within
from .hints import Anything, Argument, Function, Hint, ListOf, Named, Unreadable
from .limits import Budget, check_length, too_deep
from .models import made_from
from .results import Results
from .source_types import Module

_Def = ast.FunctionDef | ast.AsyncFunctionDef
_FOREIGN = (
    "the file neither defines nor returns it. Define it here, or import the functions and call "
    "Grammar.from_functions."
)


def read_source(text: str, source: str) -> list[Function]:
    """The public top-level functions: those in ``__all__``, or else without a leading ``_``."""
    check_length(text, source)
    try:
        module = Module(tree := ast.parse(text), source)
    except SyntaxError as error:
        raise GrammarError(f"{source}:{error.lineno or 1}: {error.msg}.") from None
    except (MemoryError, RecursionError):
        raise too_deep(source) from None
    except ValueError:
        raise GrammarError(f"{source}: The file cannot be read as Python.") from None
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
            functions.append(Function(name, arguments, returns, module.place(node)))
        except Unreadable as error:
            faults.append(str(error))
    results = Results((f.returns for f in functions if f.returns != Anything()), Budget())
    faults += [
        f"{function.origin}: Cannot tell what {hint} is, the type of {argument.name!r}: {_FOREIGN}"
        for function in functions
        for argument in function.arguments
        for hint in _foreign(argument.hint, module, results, function.origin)
    ]
    if faults:
        raise GrammarError("\n".join(dict.fromkeys(faults)))
    if not functions:
        raise GrammarError(f"{source}: The file has no public top-level functions.")
    _note_foreign_fields(functions, module, results, source)
    return functions


def _foreign(hint: Hint, module: Module, results: Results, place: str) -> Iterator[Named]:
    """The types in a hint that come from other files, and that no function returns.

    Any of them might be an enum.
    """
    found, seen = [hint], {hint}
    for whole in found:
        for option, _ in bare_options(whole):
            if isinstance(option, ListOf) and option.item not in seen:
                seen.add(option.item)
                found.append(option.item)
            elif (
                isinstance(option, Named)
                and isinstance(option.key, str)
                and not module.defines(option.key)
                and not (results.fitting(option, place) or results.fitting(hint, place))
            ):
                yield option


def _note_foreign_fields(
    functions: list[Function], module: Module, results: Results, source: str
) -> None:
    """Warn of such types in records, which the grammar has to do without."""
    taken = (argument.hint for function in functions for argument in function.arguments)
    for record in types_within(taken, lambda _: True):
        for field in record.fields or () if isinstance(record, Named) else ():
            for hint in _foreign(field.hint, module, results, source):
                if made_from(hint) not in set(types_within([field.hint], lambda _: False)):
                    warnings.warn(
                        f"{source}: Cannot tell what {hint} is, the type of {record}.{field.name}, "
                        f"so no program can give one: {_FOREIGN}",
                        stacklevel=4,
                    )


def _arguments(args: ast.arguments, module: Module) -> Iterator[Argument]:
    def read(arg: ast.arg, kind: object, default: ast.expr | None) -> Argument:
        argument = module.argument(arg.arg, arg.annotation, default)
        return replace(argument, required=argument.required and arg is not args.vararg, kind=kind)

    placed = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(placed) - len(args.defaults)) + args.defaults
    kinds = [Parameter.POSITIONAL_ONLY] * len(args.posonlyargs)
    yield from map(
        read, placed, [*kinds, *[Parameter.POSITIONAL_OR_KEYWORD] * len(args.args)], defaults
    )
    if args.vararg is not None:
        yield read(args.vararg, Parameter.VAR_POSITIONAL, None)
    for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True):
        yield read(arg, Parameter.KEYWORD_ONLY, default)
