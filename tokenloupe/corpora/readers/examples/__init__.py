"""Read a record of a training set as its trainer reads it.

`layouts` knows which fields make an example, `turns` how trainers spell a message, and `joining` puts them together.
"""

from .joining import (
    REQUEST_KEYS,
    SYSTEM_KEYS,
    Completion,
    Conversation,
    Example,
    examples_in,
    is_beside,
    is_request_key,
    texts_in,
)
from .layouts import ANSWERS, example_fields, is_reply, usual
