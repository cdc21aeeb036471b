"""The shipped full model, on the CPU. Its base is large, so it is downloaded only under CI."""

import os
from datetime import date

import pytest
from huggingface_hub import try_to_load_from_cache

from lhs_runtime.checkpoint import FULL, Config
from lhs_runtime.engine import Engine
from tests.model.helpers import mail

AT_HAND = isinstance(try_to_load_from_cache(Config.read(FULL).base, "model.safetensors"), str)


@pytest.mark.skipif(not (AT_HAND or os.environ.get("CI")), reason="bart-base has not been downloaded")
def test_the_difference_fits_its_base():
    engine = Engine("full")
    request, thanks = engine.analyse([mail("Could you send me the Kraków contract by Friday?"), mail("Thanks!")])
    (task,) = request.tasks
    assert (task.doer, task.due, task.maybe) == ("recipient", date(2026, 5, 8), False)
    assert "Kraków contract" in task.title and not thanks.tasks
    assert engine.status.name == "full"
