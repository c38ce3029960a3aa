"""LightGBM as a peer of the trees' benchmark. TreeJob.java and Matrix.java define its files."""

import json
import sys
import time
from typing import Any

import lightgbm
import numpy
import scipy.sparse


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


def parameters(job: dict[str, Any]) -> dict[str, Any]:
    """Trees of the same depth and penalty as XGBoost's."""
    classes = job["classes"]
    return {
        "objective": {1: "regression", 2: "binary"}.get(classes, "multiclass"),
        "num_class": classes if classes > 2 else 1,
        "max_depth": job["depth"],
        "num_leaves": 2 ** job["depth"],
        "learning_rate": 0.3,
        "lambda_l2": 1,
        "min_sum_hessian_in_leaf": 1,
        "num_threads": job["threads"],
        "verbosity": -1,
    }


def main(job: dict[str, Any]) -> None:
    features, labels = read_matrix(job["training"])
    for _ in range(job["passes"]):
        start = time.perf_counter()
        data = lightgbm.Dataset(features, labels)
        model = lightgbm.train(parameters(job), data, job["rounds"])
        fitted = time.perf_counter()
        model.predict(features)
        print("seconds", fitted - start, time.perf_counter() - fitted)
    predictions = numpy.asarray(model.predict(read_matrix(job["heldOut"])[0]))
    if job["classes"] > 2:
        predictions = predictions.argmax(axis=1)
    predictions.astype("<f4").tofile(job["predictions"])


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
