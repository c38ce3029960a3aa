"""The peers that run in Python. LearningJob.java and Matrix.java define their files."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
import scipy.sparse

Job = dict[str, Any]


class Learner(NamedTuple):
    """Two timed steps, and what is written afterwards. The last two take the model."""

    fit: Callable[[], Any]
    apply: Callable[[Any], Any]
    results: Callable[[Any, Any], Any]


def read_matrix(path: str) -> tuple[Any, Any]:
    """Gives the features and the labels."""
    with open(path, "rb") as file:
        rows, width, count, sparse = map(int, numpy.fromfile(file, "<i4", 4))
        labels = numpy.fromfile(file, "<f4", rows)
        values = numpy.fromfile(file, "<f4", count)
        if not sparse:
            return values.reshape(rows, width), labels
        starts = numpy.fromfile(file, "<i4", rows + 1)
        indexes = numpy.fromfile(file, "<i4", count)
        return scipy.sparse.csr_matrix((values, indexes, starts), (rows, width)), labels


def trees(job: Job) -> Learner:
    """LightGBM, with trees of the same depth and penalty as XGBoost's."""
    lightgbm = importlib.import_module("lightgbm")
    features, labels = read_matrix(job["training"])
    classes, depth, rounds = (
        job["settings"][key] for key in ("classes", "depth", "rounds")
    )
    parameters = {
        "objective": {1: "regression", 2: "binary"}.get(classes, "multiclass"),
        "num_class": classes if classes > 2 else 1,
        "max_depth": depth,
        "num_leaves": 2**depth,
        "learning_rate": 0.3,
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "num_threads": job["threads"],
        "verbosity": -1,
    }

    def results(model: Any, _: Any) -> Any:
        predictions = model.predict(read_matrix(job["heldOut"])[0])
        return predictions.argmax(axis=1) if classes > 2 else predictions

    return Learner(
        lambda: lightgbm.train(parameters, lightgbm.Dataset(features, labels), rounds),
        lambda model: model.predict(features),
        results,
    )


def neighbors(job: Job) -> Learner:
    """scikit-learn on doubles, with the algorithm that it chooses."""
    library = importlib.import_module("sklearn.neighbors")
    items, queries = (
        read_matrix(job[key])[0].astype("f8") for key in ("training", "heldOut")
    )
    search = library.NearestNeighbors(
        n_neighbors=job["settings"]["k"], n_jobs=job["threads"]
    )
    return Learner(
        lambda: search.fit(items),
        lambda model: model.kneighbors(queries)[0],
        lambda _, distances: distances[:, -1],
    )


def hdbscan(job: Job) -> Learner:
    """fast_hdbscan's min_samples does not count the point itself. Its compiling is not timed."""
    points = read_matrix(job["training"])[0].astype("f8")
    size = job["settings"]["size"]
    if job["engine"] == "sklearn":
        library = importlib.import_module("sklearn.cluster")
        clusterer = library.HDBSCAN(min_cluster_size=size, n_jobs=job["threads"])
    else:
        library = importlib.import_module("fast_hdbscan")
        clusterer = library.HDBSCAN(min_cluster_size=size, min_samples=size - 1)
        clusterer.fit(points[:100])
    return Learner(
        lambda: clusterer.fit(points),
        lambda model: model.labels_,
        lambda _, labels: labels,
    )


def fitting(job: Job) -> Learner:
    """scikit-learn on doubles. The result is the cost, the explained share, the RMSE or the loss."""
    features, labels = read_matrix(job["training"])
    rows, settings = features.astype("f8"), job["settings"]
    if "centres" in settings:
        clusterer = importlib.import_module("sklearn.cluster").KMeans(
            settings["centres"],
            init="random",
            n_init=1,
            max_iter=settings["steps"],
            tol=0,
        )
        return Learner(
            lambda: clusterer.fit(rows),
            lambda model: model.predict(rows),
            lambda model, _: numpy.array([model.inertia_]),
        )
    if "components" in settings:
        reducer = importlib.import_module("sklearn.decomposition").PCA(
            settings["components"]
        )
        return Learner(
            lambda: reducer.fit(rows),
            lambda model: model.transform(rows),
            lambda model, _: model.explained_variance_ratio_.sum(keepdims=True),
        )
    if not settings:
        regression = importlib.import_module("sklearn.linear_model").LinearRegression()
        return Learner(
            lambda: regression.fit(rows, labels),
            lambda model: model.predict(rows),
            lambda _, values: (values - labels).std(keepdims=True),
        )
    classifier = importlib.import_module("sklearn.linear_model").LogisticRegression(
        C=numpy.inf, max_iter=settings["steps"], tol=0
    )
    loss = importlib.import_module("sklearn.metrics").log_loss
    return Learner(
        lambda: classifier.fit(rows, labels),
        lambda model: model.predict_proba(rows),
        lambda _, chances: numpy.array([loss(labels, chances)]),
    )


def main(job: Job) -> None:
    learner = {
        "TREES": trees,
        "NEIGHBORS": neighbors,
        "HDBSCAN": hdbscan,
        "ML": fitting,
    }[job["task"]](job)
    for _ in range(job["passes"]):
        start = time.perf_counter()
        model = learner.fit()
        fitted = time.perf_counter()
        applied = learner.apply(model)
        print("seconds", fitted - start, time.perf_counter() - fitted)
    learner.results(model, applied).astype("<f4").tofile(job["results"])


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
