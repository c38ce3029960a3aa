package dev.bellows.ml;

import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;

/** The parameters of {@link NearestNeighbors}. */
public interface NearestNeighborsParams<T> extends TabledParams {
  default IntParam k() {
    return table().whole("k", "how many neighbours each query gets", 5, 1);
  }

  default int getK() {
    return (int) getOrDefault(k());
  }

  default T setK(int value) {
    return table().set(k(), value);
  }

  default Param<String> metric() {
    return table()
        .text(
            "metric",
            "how distance is measured",
            "euclidean",
            "euclidean",
            "sqeuclidean",
            "cosine",
            "inner_product",
            "manhattan");
  }

  default String getMetric() {
    return getOrDefault(metric());
  }

  default T setMetric(String value) {
    return table().set(metric(), value);
  }

  default Param<String> featuresCol() {
    return table()
        .text("featuresCol", "vectors or arrays, in the items and in the queries", "features");
  }

  default String getFeaturesCol() {
    return getOrDefault(featuresCol());
  }

  default T setFeaturesCol(String value) {
    return table().set(featuresCol(), value);
  }

  default Param<String> idCol() {
    return table()
        .text(
            "idCol",
            "the items' whole numbers, by which results name them; if empty, they are numbered",
            "");
  }

  default String getIdCol() {
    return getOrDefault(idCol());
  }

  default T setIdCol(String value) {
    return table().set(idCol(), value);
  }

  default Param<String> indicesCol() {
    return table().text("indicesCol", "gets the neighbours' ids", "indices");
  }

  default String getIndicesCol() {
    return getOrDefault(indicesCol());
  }

  default T setIndicesCol(String value) {
    return table().set(indicesCol(), value);
  }

  default Param<String> distancesCol() {
    return table().text("distancesCol", "gets the neighbours' distances", "distances");
  }

  default String getDistancesCol() {
    return getOrDefault(distancesCol());
  }

  default T setDistancesCol(String value) {
    return table().set(distancesCol(), value);
  }
}
