import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from lexprism import Scorer, compare
from lexprism.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexprism.LexprismWarning")

SCORER = Scorer({"joy": ["happy"], "pets": ["cat"]}, method="count")


@pytest.fixture(scope="module")
def study():
    """The true joy is equal in both arms, but arm b says "happy" two more times."""
    rng, index = np.random.default_rng(0), np.arange(600)
    frame = pd.DataFrame({"person": index // 6, "arm": np.where(index // 6 % 2, "b", "a")})
    frame["stress"] = rng.normal(size=600) + rng.normal(size=100)[index // 6]
    truth = rng.binomial(5, 1 / (1 + np.exp(frame["stress"] / 2 - frame["stress"].mean())))
    counts = truth + rng.integers(2, size=600) + 2 * (frame["arm"] == "b")
    texts = [f"{'happy ' * count}{'and ' * (10 - count)}w{n}" for n, count in enumerate(counts)]
    return frame.assign(text=texts), pd.DataFrame({"row": index + 1, "text": texts, "joy": truth})


def get_row(result, category):
    return result.table.filter(category=category).row(0, named=True)


def test_correction_removes_a_bias_that_differs_between_groups(study):
    data, labels = study
    sheet = labels.sample(150, random_state=0)
    result = compare(data, "arm", scorer=SCORER, cluster="person", validation=sheet)
    row, truth = get_row(result, "joy"), labels.groupby(data["arm"])["joy"].mean().diff()["b"]
    assert row["low"] > 0.5
    assert row["corrected_low"] < truth < row["corrected_high"] < 0.6
    assert row["label_count"] == 150
    assert get_row(result, "pets")["corrected_difference"] is None
    assert "Corrected CI" in result.to_bytes("table.md").decode()


def test_complete_labels_give_the_within_slope_of_the_labels(study):
    data, labels = study
    result = compare(data, "stress", scorer=SCORER, cluster="person", validation=labels)
    fit = smf.ols("joy ~ stress + C(person)", data.assign(joy=labels["joy"])).fit()
    assert get_row(result, "joy")["corrected_slope"] == pytest.approx(fit.params["stress"])


def test_too_few_labels_are_rejected(study):
    data, labels = study
    with pytest.raises(InputError, match=r"'joy'.*Only 10"):
        compare(data, "arm", scorer=SCORER, cluster="person", validation=labels[:10])
