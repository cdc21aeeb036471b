"""The shipped distilled model, on plain cases of each thing that it must do."""

import os
import subprocess
import sys
from datetime import date

import pytest

from lhs_runtime import findings
from lhs_runtime.engine import MOST_CHARACTERS
from lhs_runtime.types import Person
from tests.model.helpers import ALEX, ANNA, mail

CHAT = [
    "The warehouse move went better than anyone expected.",
    "Most of the racking arrived early, and the new forklift turned out to be quieter than the old one.",
    "Sales in the northern region were flat, which matches the forecast from January.",
    "The canteen has a new cook.",
]


def sure(engine, message):
    return [task for task in engine.analyse([message])[0].tasks if not task.maybe]


def test_a_promise_has_its_sentence_and_deadline(engine):
    message = mail("Hi Alex 😀\n\nThe Q3 budget is nearly done. I'll send it to you by Friday.\n\nDana")
    (analysis,) = engine.analyse([message])
    (task,) = analysis.tasks
    assert (task.doer, task.due, task.maybe) == ("sender", date(2026, 5, 8), False)
    assert task.title.startswith("Send") and "Q3 budget" in task.title
    assert task.sources[0].of(message.text) == "I'll send it to you by Friday."
    assert "Friday" in task.due_words.of(message.text)
    assert max(analysis.actions, key=lambda action: action.highlight).sentence == task.sources[0]


def test_a_promise_and_a_request_are_two_tasks(engine):
    request, promise = sure(engine, mail("Could you book the meeting room? I will order the sandwiches tomorrow."))
    assert (request.doer, request.due, promise.doer, promise.due) == ("recipient", None, "sender", date(2026, 5, 5))
    assert "room" in request.title and "sandwiches" in promise.title


def test_two_errands_in_one_sentence_are_two_tasks(engine):
    first, second = sure(engine, mail("Please renew the parking permit, and also call the plumber about the leak."))
    assert "permit" in first.title and "plumber" in second.title


def test_one_errand_is_one_task(engine):
    (task,) = sure(engine, mail("Hi Alex,\n\nI will book the hotel for the conference.\n\nDana", subject="Conference"))
    assert "hotel" in task.title


def test_a_task_far_down_a_long_message_is_found(engine):
    message = mail(" ".join(CHAT * 25) + "\n\nPlease sign the insurance form by Friday.")
    (task,) = sure(engine, message)
    assert "insurance form" in task.title and task.sources[0].end == len(message.text)


def test_will_do_takes_its_title_from_the_previous_message(engine):
    (task,) = sure(engine, mail("Will do.", previous="Dana, could you order new toner for the printer?"))
    assert task.doer == "sender" and "toner" in task.title


@pytest.mark.parametrize(("to", "cc"), [((ANNA,), (ALEX,)), ((ALEX, ANNA), ()), ((ALEX,), (ANNA,))])
def test_a_request_to_anna_is_hers_alone(engine, to, cc):
    (task,) = sure(engine, mail("The visit is confirmed. Anna, could you book the taxi?", to=to, cc=cc))
    assert task.assignees == (ANNA.address,)


def test_names_outside_ascii_come_through_whole(engine):
    (task,) = sure(engine, mail("Can you send me the Kraków contract?", sender=Person("João Araújo", "j@example.com")))
    assert "João" in task.title and "Kraków" in task.title


def test_a_delivery_is_an_update(engine):
    message = mail("Here are the sales figures you asked for.", previous="Can you send me the sales figures?")
    (analysis,) = engine.analyse([message])
    assert not analysis.tasks and [(u.change, u.maybe) for u in analysis.updates] == [("done", False)]


@pytest.mark.parametrize("text", ["", " \n", "Thanks! Let me know if you have any questions.", " ".join(CHAT)])
def test_nothing_to_do(engine, text):
    (analysis,) = engine.analyse([mail(text)])
    assert (analysis.tasks, analysis.skipped) == ((), None)


def test_a_message_without_recipients_or_date_is_read(engine):
    (task,) = sure(engine, mail("Please sign the lease by Friday.", to=(), date=None))
    assert "lease" in task.title and task.due is None


def test_other_languages_and_huge_texts_are_skipped(engine):
    spanish = mail("¿Puedes enviarme el contrato firmado antes del viernes, por favor?")
    first, second = engine.analyse([spanish, mail("x " * MOST_CHARACTERS)])
    assert "Spanish" in first.skipped and "100,000 characters" in second.skipped


def test_an_unsure_title_gives_way_to_the_triggers_clause(engine, monkeypatch):
    monkeypatch.setattr(findings, "UNSURE_TITLE", 0.0)
    (task,) = sure(engine, mail("Could you send me that by Friday?", subject="Floor plan"))
    assert (task.title, task.due) == ("Send Dana that", date(2026, 5, 8))


def test_batched_and_single_results_agree(engine):
    things = ["invoice", "slides", "lease", "keys", "samples", "photos"]
    messages = [mail(" ".join(CHAT[:n]) + f" Please send me the {thing} by Friday.") for n, thing in enumerate(things)]
    for message, together in zip(messages, engine.analyse(messages), strict=True):
        ((a,), (b,)) = together.tasks, engine.analyse([message])[0].tasks
        assert (a.title, a.due, a.sources) == (b.title, b.due, b.sources)
        assert a.confidence == pytest.approx(b.confidence, abs=0.01)


def test_the_default_path_loads_no_torch_opens_no_socket_and_writes_nothing(tmp_path):
    program = """if True:
        import sys
        from lhs_runtime.engine import Engine
        from lhs_runtime.types import Message, Person
        assert Engine().analyse([Message(sender=Person("", "a@example.com"), text="I will send the report.")])[0].tasks
        assert not {"torch", "transformers"} & sys.modules.keys()
    """
    (user := tmp_path / "user").mkdir()
    trace = tmp_path / "trace"
    command = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto",
        "-o",
        trace,
        sys.executable,
        "-c",
        program,
    ]
    subprocess.run(command, env={"HOME": str(user), "PATH": os.environ["PATH"]}, check=True)
    assert "AF_INET" not in trace.read_text()
    assert not list(user.rglob("*"))  # ONNX Runtime's telemetry would have left a device id here.
