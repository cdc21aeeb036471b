"""A model that finds what a test tells it to, so that logic is tested apart from the weights."""

from lhs_runtime.types import Analysis, ModelStatus, Span, Task, Update


class ScriptedModel:
    status = ModelStatus("distilled", "cpu", "scripted")

    def __init__(self):
        self.script = []
        self.read = []

    def finds(self, sentence, label, title, *, due=None, due_words=None, support=(), maybe=False, assignees=None):
        """Wherever `sentence` occurs. `label` is sender, recipient, done, moved or cancelled."""
        self.script.append((sentence, label, title, due, due_words, support, maybe, assignees))

    def analyse(self, messages):
        self.read += messages
        return [self._analyse(message) for message in messages]

    def _analyse(self, message):
        def span(words):
            start = message.text.index(words)
            return Span(start, start + len(words))

        tasks, updates = [], []
        for sentence, label, title, due, due_words, support, maybe, assignees in self.script:
            if sentence not in message.text:
                continue
            found = {
                "title": title,
                "confidence": 0.4 if maybe else 0.9,
                "maybe": maybe,
                "sources": tuple(map(span, (sentence, *support))),
                "due": due,
                "due_words": due_words and span(due_words),
            }
            if label == "sender":
                tasks.append(Task(doer=label, **found))
            elif label == "recipient":
                tasks.append(Task(doer=label, assignees=assignees or tuple(to.address for to in message.to), **found))
            else:
                updates.append(Update(change=label, **found))
        return Analysis(tasks=tuple(tasks), updates=tuple(updates), category="work")

    def close(self):
        pass
