"""Answer a chat locally where the parser is sure, and else ask the language model.

``server.py`` and ``upstream.py`` need the extra ``serve``. The rest needs nothing more.
"""

from .router import Reply, Router
