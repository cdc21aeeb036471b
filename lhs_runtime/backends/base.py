"""What the pipeline asks of a runtime: the network's three stages."""

from typing import Any, Protocol

from lhs_runtime.features import Array, Arrays

Native = Any
"""An array that stays in the runtime. All that callers do with one is take rows of it."""

ENCODED = ("states", "segments", "triggers", "assignees", "ranks", "keyphrases", "category")
FOCUSED = ("highlights", "support", "action_highlights", "due_keys")


class Backend(Protocol):
    batch_tokens: int

    def encode(self, passages: Arrays) -> Arrays:
        """The `ENCODED` arrays."""

    def focus(self, triggers: Arrays) -> tuple[Arrays, list[Native]]:
        """The `FOCUSED` arrays, and the decoder's memory."""

    def output_rows(self, tokens: Array) -> Native:
        """What `decode` needs to score these tokens."""

    def decode(
        self, tokens: Array, candidates: Native, memory: list[Native], cache: list[Native]
    ) -> tuple[Array, Array, list[Native]]:
        """One step for each sequence: logits, deadline queries and the longer cache. The first cache is empty."""
