"""Make up the food deliveries of lesson 49, and write them to resources/datasets/."""

import csv
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent.parent / "resources" / "datasets"
PAST, NEW, SEED = 400, 8, 2


def orders(count: int, rng: np.random.Generator) -> dict[str, list]:
    distance = rng.gamma(3, 1, count).round(1) + 0.3
    queue, cooks = rng.integers(0, 13, count), rng.integers(1, 5, count)
    rain = rng.random(count) < 0.3
    # The truth that the student is to find. The bill plays no part in it.
    minutes = 12 + 4 * distance + 2.5 * queue / cooks + 6 * rain + rng.normal(0, 3, count)
    # The leak: food cools on its way, and is measured at the door.
    temperature = 85 - 0.7 * minutes + rng.normal(0, 1.2, count)
    bill = rng.lognormal(3.2, 0.5, count)

    def with_gaps(values: np.ndarray, share: float) -> list:
        return ["" if rng.random() < share else value for value in values]

    return {
        "order id": list(range(1, count + 1)),
        "distance": with_gaps(distance.round(1), 0.02),
        "queue": list(queue),
        "cooks": list(cooks),
        "weather": with_gaps(np.where(rain, "rain", "dry"), 0.03),
        "bill": with_gaps(bill.round(1), 0.1),
        "temperature": list(temperature.round().astype(int)),
        "minutes": list(minutes.round().astype(int)),
    }


def write(name: str, columns: dict[str, list], rows: slice) -> None:
    with (FOLDER / name).open("w", newline="", encoding="utf-8") as file:
        lines = list(zip(*columns.values(), strict=True))[rows]
        csv.writer(file, lineterminator="\n").writerows([list(columns), *lines])


if __name__ == "__main__":
    table = orders(PAST + NEW, np.random.default_rng(SEED))
    write("deliveries.csv", table, slice(PAST))
    del table["temperature"], table["minutes"]  # neither is known when an order is placed
    table["distance"][PAST + 2], table["weather"][PAST + 4] = "", "snow"
    write("deliveries-new.csv", table, slice(PAST, None))
