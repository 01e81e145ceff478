from mlstudio.core.learning.display import Step
from mlstudio.core.scene.player import MAX_NUMBERS, MAX_STEPS, record


class Heavy(Step):
    size = 100_000


def test_a_short_run_is_kept_whole():
    assert [step.number for step in record(Step() for _ in range(50))] == list(range(50))


def test_a_long_run_keeps_its_opening_and_its_end_in_bounded_memory():
    numbers = [step.number for step in record(Step() for _ in range(50_001))]
    assert len(numbers) <= MAX_STEPS
    assert numbers[:100] == list(range(100)) and numbers[-1] == 50_000
    assert len(record(Heavy() for _ in range(5000))) * Heavy.size <= MAX_NUMBERS
