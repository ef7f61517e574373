"""What an application's functions take: read from callables, source text or tool definitions."""

from .annotations import Functions, describe, name_functions
from .builder import build_signatures
from .source import read_source
from .tools import list_tools, read_tools
