import pytest

from tests.learner import lab_desk, sitting_at


@pytest.fixture
async def learner():
    """In the lab, on the study data, at 120×40."""
    async with sitting_at(lab_desk()) as learner:
        yield learner
