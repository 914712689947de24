import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from whywhere.errors import InputError
from whywhere.models.predictions import align, class_labels, decide, from_column, infer_task
from whywhere.models.scores import confusion, scores


def read(truth, given, **options):
    table = pd.DataFrame({"y": truth, "p": given})
    return table["y"], from_column(table, "p", target="y", **options)


def labels(truth, given, **options):
    aligned = align(*read(truth, given, **options))
    return [
        [aligned.classes[code] if code >= 0 else None for code in codes]
        for codes in (aligned.actual, aligned.predicted)
    ]


def test_spellings_of_one_class_are_merged_and_missing_is_kept():
    assert labels([1, 0, None], [1.0, np.nan, 0.0]) == [["1", "0", None], ["1", None, "0"]]
    assert labels([True, False], ["0", "1"]) == [["True", "False"], ["False", "True"]]
    actual, predicted = labels(["Yes", "yes", "no"], [" yes", "NO", "no"])
    assert actual == ["Yes", "Yes", "no"]
    assert predicted == ["Yes", "no", "no"]


@pytest.mark.parametrize(("truth", "given"), [(["churn", "stay"], [0, 1]), ([1, 2], [0, 1])])
def test_labels_that_differ_are_listed(truth, given):
    with pytest.raises(InputError, match=f"holds '{truth[0]}', '{truth[1]}', but .* '0', '1'"):
        labels(truth, given)


def test_probabilities_belong_to_the_positive_class():
    truth, chances = ["churn", "stay", "stay", "stay"], [0.8, 0.5, 0.1, np.nan]
    assert labels(truth, chances, positive="churn")[1] == ["churn", "churn", "stay", None]
    assert labels(truth, chances, positive="stay", threshold=0.8)[1][:2] == ["stay", "churn"]
    with pytest.raises(InputError, match="positive class"):
        read(truth, chances)
    with pytest.raises(InputError, match=r"runs from 0\.5 to 80\.5"):
        read([0, 1], [80.5, 0.5])


def test_the_positive_class_may_never_be_predicted():
    truth, predictions = read(["no", "yes"], ["no", "no"])
    assert predictions.classes[predictions.positive] == "yes"
    assert scores(truth, predictions) == {
        "accuracy": 0.5,
        "balanced_accuracy": 0.5,
        "recall": 0,
        "f1": 0,
    }


def test_below_the_threshold_the_best_other_class_wins():
    outputs = np.array([[0.1, 0.6, 0.3], [0.3, 0.6, 0.1], [0.1, 0.7, 0.2]])
    assert decide(outputs, 0.7, 1).tolist() == [2, 0, 1]


def test_the_task_and_classes_are_told_from_the_target():
    assert infer_task(pd.Series([1.0, 2.0, 3.0])) == "classification"
    assert infer_task(pd.Series([1.5, 2.0, 3.0])) == "regression"
    assert infer_task(pd.Series(range(100))) == "regression"
    assert class_labels(pd.Series([10, 9, None, 10])) == ["9", "10"]


@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_scikit_learn(seed):
    generator = np.random.default_rng(seed)
    actual, chance = generator.integers(0, 2, 200), generator.random(200).round(1)
    truth, predictions = read(actual, chance)
    predicted = chance >= 0.5
    assert scores(truth, predictions) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(actual, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
            "precision": metrics.precision_score(actual, predicted),
            "recall": metrics.recall_score(actual, predicted),
            "f1": metrics.f1_score(actual, predicted),
            "auc": metrics.roc_auc_score(actual, chance),
        }
    )
    some = np.arange(0, 200, 3)
    expected = metrics.confusion_matrix(actual[some], predicted[some]).tolist()
    assert confusion(align(truth, predictions), some).counts == expected
    assert confusion(align(truth.iloc[some], predictions.take(some))).counts == expected
    assert scores(*read([*actual, None], [*chance, 1], task="regression")) == pytest.approx(
        {
            "mae": metrics.mean_absolute_error(actual, chance),
            "rmse": metrics.root_mean_squared_error(actual, chance),
            "r2": metrics.r2_score(actual, chance),
        }
    )
