"""The quick routes through trees must give the model's own bits, and its own errors."""

import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, preprocessing, tree
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import whywhere as ww
from whywhere.errors import ModelError
from whywhere.models.estimators import Estimator
from whywhere.models.trees import forest

NUMBERS, WORDS = ["income", "age"], ["city", "plan", "same"]
LEARNERS = [
    ensemble.RandomForestClassifier(4),
    ensemble.ExtraTreesClassifier(4),
    ensemble.RandomForestRegressor(4),
    ensemble.ExtraTreesRegressor(4, min_samples_leaf=3),
    tree.DecisionTreeClassifier(),
    tree.DecisionTreeRegressor(),
    tree.ExtraTreeClassifier(max_depth=4),
]


@pytest.fixture(autouse=True)
def _unguarded(monkeypatch):
    """Without the comparison at run time, which would hide a wrong route."""
    monkeypatch.setattr(forest, "WALKS_BEFORE_COMPILING", 0)
    monkeypatch.setattr(forest, "CHECKED_ROWS", 0)


def table(seed, rows=150, gaps=False):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "income": random.normal(50, 15, rows),
            "city": random.choice(["Oslo", "Łódź", "Rome", "Bern"], rows, p=[0.5, 0.3, 0.15, 0.05]),
            "age": random.integers(18, 80, rows),
            "plan": random.choice([30, 10, 20], rows),
            "same": "x",
        }
    )
    if gaps:
        frame.loc[::7, "income"] = frame.loc[::9, "city"] = np.nan
    return frame


def fitted(seed, gaps=False):
    random = np.random.default_rng(seed)
    number_steps = [
        ["passthrough"],
        [preprocessing.StandardScaler(with_mean=bool(seed % 2))],
        [SimpleImputer(add_indicator=True), preprocessing.RobustScaler()],
        [SimpleImputer(strategy="median"), preprocessing.MinMaxScaler()],
    ][random.integers(2 if gaps else 0, 4)]
    word_steps = [
        [preprocessing.OneHotEncoder(handle_unknown="ignore")],
        [preprocessing.OneHotEncoder(drop="first", sparse_output=False)],
        [preprocessing.OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=3)],
        [SimpleImputer(strategy="most_frequent"), preprocessing.OrdinalEncoder()],
        [preprocessing.TargetEncoder()],
    ][random.integers(5)]
    columns = make_column_transformer(
        (make_pipeline(*word_steps), WORDS),
        (make_pipeline(*number_steps), NUMBERS),
        sparse_threshold=random.integers(2),
    )
    learner = LEARNERS[seed % len(LEARNERS)]
    rows = table(seed, gaps=gaps)
    labels = (rows["age"] // 25 + (rows["city"] == "Oslo") + random.integers(2, size=len(rows))) % 3
    learner = type(learner)(**learner.get_params() | {"random_state": seed})
    return make_pipeline(columns, learner).fit(rows, labels)


def own_outputs(model, rows):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(rows)
    return model.predict(rows)[:, None]


def outcome(run, rows):
    try:
        return run(rows).tobytes()
    except ModelError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(28))
def test_random_pipelines_give_their_own_bits_by_the_quickest_route(seed):
    gaps = seed % 3 == 0
    model, rows = fitted(seed, gaps), table(seed + 100, 131, gaps)
    quick = Estimator(model)
    for frame in (rows, rows.astype({"city": "category", "plan": "category"})):
        route, outputs = quick._forest._evaluate(frame)
        assert route == (True, True)
        assert outputs.tobytes() == own_outputs(model, rows).tobytes()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(7))
def test_awkward_rows_get_the_models_own_answer_or_error(seed):
    quick, rows = Estimator(fitted(seed)), table(99, 3)
    changes = [("city", "Lima"), ("city", None), ("plan", 15), ("same", "y"), ("age", "old")]
    changes += [("income", value) for value in (np.nan, np.inf, -np.inf, 1e39, 2.0**60)]
    frames = [rows.assign(**{name: [value, *rows[name][1:]]}) for name, value in changes]
    frames += [rows.astype({"income": "float32", "age": "int8"}), rows.astype({"age": "Int64"})]
    outcomes = [outcome(quick.run, frame) for frame in frames]
    assert outcomes == [outcome(quick._run_original, frame) for frame in frames]
    assert {type(one) for one in outcomes} == {bytes, str}


@pytest.mark.parametrize("compiled", [False, True])
def test_values_beside_each_threshold_and_missing_ones_go_the_same_way(compiled, monkeypatch):
    monkeypatch.setattr(forest, "WALKS_BEFORE_COMPILING", 0 if compiled else np.inf)
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": np.append(random.normal(size=200), [np.nan] * 20)})
    model = ensemble.ExtraTreesRegressor(5, random_state=0).fit(rows, random.normal(size=220))
    cuts = np.concatenate([member.tree_.threshold for member in model])
    cuts = cuts[np.isfinite(cuts)].astype(np.float32)
    near = [cuts, np.nextafter(cuts, np.float32(9)), np.nextafter(cuts, np.float32(-9)), [np.nan]]
    trials = pd.DataFrame({"x": np.concatenate(near)})
    route, outputs = Estimator(model)._forest._evaluate(trials)
    assert route[1] == compiled
    assert outputs.tobytes() == model.predict(trials).tobytes()


@pytest.mark.parametrize(("values", "shared"), [(4, True), (10**6, False)])
def test_splits_go_the_same_way_whether_or_not_they_share_their_tests(values, shared):
    random = np.random.default_rng(0)
    numbers = random.integers(values, size=(1_531, 5)).astype(float)
    rows = pd.DataFrame(np.where(random.random(numbers.shape) < 0.1, np.nan, numbers))
    model = ensemble.RandomForestClassifier(20, random_state=0)
    model.fit(rows[:1_000], random.integers(3, size=1_000))
    quick = Estimator(model)._forest
    route, outputs = quick._evaluate(rows)
    assert (route[1], len(quick._packed._arrays[1]) > 0) == (True, shared)
    assert outputs.tobytes() == model.predict_proba(rows).tobytes()


def test_trees_without_a_split_and_rows_in_several_parts(monkeypatch):
    monkeypatch.setattr(forest, "_CELLS_AT_ONCE", 80)
    rows = table(0)[NUMBERS]
    model = ensemble.RandomForestClassifier(9, random_state=0).fit(rows, rows.index == 0)
    assert {member.tree_.node_count > 1 for member in model} == {False, True}
    assert np.array_equal(Estimator(model)._forest._evaluate(rows)[1], model.predict_proba(rows))


@pytest.mark.parametrize("part", ["whole", "trees", "scaler"])
def test_a_model_fitted_again_gives_its_new_answers(part):
    rows, labels = table(0)[NUMBERS], np.arange(150) % 2
    trees = ensemble.RandomForestClassifier(3, random_state=0)
    model = make_pipeline(preprocessing.StandardScaler(), trees).fit(rows, labels)
    quick = Estimator(model)
    before = quick.run(rows)
    if part == "trees":
        trees.set_params(warm_start=True, n_estimators=5).fit(model[0].transform(rows), labels)
    else:
        (model if part == "whole" else model[0]).fit(rows * 2, 1 - labels)
    assert not np.array_equal(before, model.predict_proba(rows))
    assert np.array_equal(quick.run(rows), model.predict_proba(rows))


def test_subclasses_and_patched_models_answer_for_themselves(monkeypatch):
    class Reversed(ensemble.RandomForestClassifier):
        def predict_proba(self, rows):
            return super().predict_proba(rows)[:, ::-1]

    monkeypatch.setattr(forest, "CHECKED_ROWS", 500)
    rows, labels = table(0)[NUMBERS], np.arange(150) % 2
    patched = ensemble.RandomForestClassifier(3).fit(rows, labels)
    patched.predict_proba = lambda rows: np.full((len(rows), 2), 0.5)
    for model in (Reversed(3).fit(rows, labels), patched):
        assert np.array_equal(Estimator(model).run(rows), model.predict_proba(rows))


@pytest.mark.parametrize(("megabytes", "compiles"), [(4096, True), (1000, False)])
def test_a_confined_forest_gives_the_same_bits_past_the_point_of_compiling(
    tmp_path, monkeypatch, megabytes, compiles
):
    monkeypatch.setenv("WHYWHERE_MODEL_MEMORY", str(megabytes))
    rows = table(0, gaps=True).drop(columns="same")
    model = ww.train(rows.assign(label=rows["age"] % 2), target="label").model
    joblib.dump(model, tmp_path / "model")
    with ww.load_model(tmp_path / "model") as confined:
        assert confined.signature.rowwise
        libraries = Path(f"/proc/{confined._host._process.pid}/maps")
        assert "llvmlite" not in libraries.read_text()
        outputs = confined.predict_proba(pd.concat([rows] * 300, ignore_index=True))
        assert ("llvmlite" in libraries.read_text()) == compiles
    assert np.array_equal(outputs, np.tile(model.predict_proba(rows), (300, 1)))


def test_a_copy_for_a_cluster_keeps_the_quickest_route():
    model, rows = fitted(0), table(1)
    quick = Estimator(model)
    quick.run(rows)
    copy = pickle.loads(pickle.dumps(quick))
    assert np.array_equal(copy.run(rows), model.predict_proba(rows))
    assert copy._forest._sound
