package dev.bellows.bench.learn;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The learners that are timed, each with its data sets and its peers. */
public enum Subject {
  TREES(
      "boosted trees",
      trees("tall", 2_000_000, 28, 2, 8, 100),
      trees("wide", 50_000, 1000, 1, 6, 50),
      new Case(
          "sparse",
          Subject.TREE_PEERS,
          Map.of("classes", 2, "depth", 8, "rounds", 100),
          (scale, heldOut) ->
              Synthetic.sparse(
                  count(scale, heldOut ? 125_000 : 500_000), 20_000, 50, heldOut ? 2 : 1)),
      trees("multiclass", 300_000, 50, 8, 6, 40),
      trees("small", 10_000, 20, 2, 6, 100),
      new Case(
          "fashion",
          Subject.TREE_PEERS,
          Map.of("classes", 10, "depth", 6, "rounds", 10),
          (scale, heldOut) -> FashionMnist.read(heldOut, scale))),
  NEIGHBORS(
      "exact nearest neighbours",
      neighbors("blobs-2", 1_000_000, 1_000_000, 2),
      neighbors("blobs-8", 200_000, 200_000, 8),
      neighbors("blobs-64", 200_000, 20_000, 64),
      new Case(
          "fashion",
          "sklearn",
          Map.of("k", 10),
          (scale, heldOut) -> FashionMnist.read(heldOut, scale)),
      new Case("cities", "sklearn", Map.of("k", 10), (scale, heldOut) -> Cities.read())),
  HDBSCAN(
      "HDBSCAN",
      blobs("blobs-2", 1_000_000, 2, "fast_hdbscan"),
      blobs("blobs-8", 200_000, 8, "fast_hdbscan"),
      blobs("blobs-64", 30_000, 64, "sklearn,fast_hdbscan"),
      new Case(
          "fashion",
          "sklearn,fast_hdbscan",
          Map.of("size", 15),
          (scale, heldOut) -> FashionMnist.read(true, scale / 2)),
      new Case(
          "cities", "sklearn,fast_hdbscan", Map.of("size", 15), (scale, heldOut) -> Cities.read())),
  ML(
      "k-means, linear models, PCA and ALS",
      fitting("kmeans", 1_000_000),
      fitting("logistic", 1_000_000),
      fitting("linear", 1_000_000),
      fitting("pca", 1_000_000),
      factoring("als", 5_000_000),
      fitting("kmeans-small", 1000),
      fitting("logistic-small", 1000),
      fitting("linear-small", 1000),
      fitting("pca-small", 1000),
      factoring("als-small", 1000),
      fitting(
          "kmeans-blobs",
          (scale, heldOut) -> Synthetic.blobs(count(scale, heldOut ? 0 : 1_000_000), 64, 1)),
      onFashion("kmeans"),
      onFashion("logistic"),
      onFashion("pca"));

  private static final String TREE_PEERS = "xgboost,lightgbm";

  public final String title;

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  public final List<Case> cases;

  /** Gives the training rows or the held-out ones. */
  public interface Source {
    Matrix make(double scale, boolean heldOut) throws IOException;
  }

  /**
   * A data set, and the peers that finish it in reasonable time, parted by commas. A class count of
   * 1 is a regression.
   */
  public record Case(String name, String peers, Map<String, Integer> settings, Source source) {
    /** Whether its data comes with the benchmark. */
    public boolean isGenerated() {
      return !name.matches(".*fashion|cities");
    }
  }

  Subject(String title, Case... cases) {
    this.title = title;
    this.cases = List.of(cases);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static Case trees(String name, int rows, int width, int classes, int depth, int rounds) {
    return new Case(
        name,
        TREE_PEERS,
        Map.of("classes", classes, "depth", depth, "rounds", rounds),
        (scale, heldOut) ->
            Synthetic.dense(
                count(scale, heldOut ? Math.max(50_000, rows / 4) : rows),
                width,
                classes,
                heldOut ? 2 : 1));
  }

  private static Case neighbors(String name, int items, int queries, int width) {
    return new Case(
        name,
        "sklearn",
        Map.of("k", 10),
        (scale, heldOut) ->
            Synthetic.blobs(count(scale, heldOut ? queries : items), width, heldOut ? 2 : 1));
  }

  private static Case blobs(String name, int rows, int width, String peers) {
    return new Case(
        name,
        peers,
        Map.of("size", 15),
        (scale, heldOut) -> Synthetic.blobs(count(scale, rows), width, 1));
  }

  private static Case fitting(String name, int rows) {
    return fitting(
        name, (scale, heldOut) -> Synthetic.dense(count(scale, heldOut ? 0 : rows), 64, 2, 1));
  }

  private static Case onFashion(String estimator) {
    return fitting(estimator + "-fashion", (scale, heldOut) -> FashionMnist.read(heldOut, scale));
  }

  /** The settings tell the estimators apart. */
  private static Case fitting(String name, Source source) {
    Map<String, Integer> settings =
        name.startsWith("kmeans")
            ? Map.of("centres", 100, "steps", 20)
            : name.startsWith("pca")
                ? Map.of("components", 10)
                : name.startsWith("linear") ? Map.<String, Integer>of() : Map.of("steps", 50);
    return new Case(name, "mllib,sklearn", settings, source);
  }

  private static Case factoring(String name, int rows) {
    return new Case(
        name,
        "mllib",
        Map.of("rank", 32, "steps", 10),
        (scale, heldOut) -> Synthetic.ratings(count(scale, heldOut ? 0 : rows)));
  }

  private static int count(double scale, int rows) {
    return (int) Math.max(100, scale * rows);
  }
}
