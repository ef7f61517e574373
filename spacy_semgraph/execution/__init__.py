"""Run a program over the functions of an application."""

from .errors import ExecutionError
from .runner import aexecute, execute
