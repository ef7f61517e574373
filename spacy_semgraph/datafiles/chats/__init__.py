"""Read logs of a language model's tool calls.

``read_chat`` gives a row of any format in the one form of ``plain.py``. The rest knows no format.
"""

from .history import program_text
from .logs import is_chat, read_chat
from .pairs import last_turn, read_chats
from .plain import Call, Result
