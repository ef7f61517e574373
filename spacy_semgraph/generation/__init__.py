"""Training rows that a language model writes from a grammar. See docs/generating.md."""

from .batch import Request, read_responses, request_lines
from .domain import Domain
from .endpoint import Journal, ask
from .harvest import Harvest
from .prompts import style_of, write_requests
from .samples import read_samples
from .weakness import Weakness, find_weakness
