"""The data types: programs as terms, as nets, and as nodes and edges."""

from .net import INEQUALITY, Net, plain_node
from .nodes import Edge, Node, Unresolved, UnusedSpan, flatten
from .term import CONSTANTS, CONTAINER_NAMES, LEAF_KINDS, MAX_DEPTH, Anchor, Kind, Term
from .trees import to_net, to_term
