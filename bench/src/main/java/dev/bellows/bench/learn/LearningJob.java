package dev.bellows.bench.learn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * What an engine is asked to learn, as JSON. It writes its results as a row of little-endian
 * floats.
 *
 * @param heldOut the rows that a model is judged on, or the queries for neighbours
 */
public record LearningJob(
    String engine,
    String task,
    String training,
    String heldOut,
    String results,
    Map<String, Integer> settings,
    int threads,
    int passes) {
  /** Marks a line of seconds to fit, to apply and to read, among whatever else an engine prints. */
  static final String REPORT_PREFIX = "seconds ";

  private static final double ETA = 0.3;

  /** One engine at one task. */
  interface Learner {
    /** Comes before each timed step. */
    default void prepare() throws Exception {}

    void fit() throws Exception;

    /** Scores or labels the training rows, or finds the queries' neighbours. */
    void apply() throws Exception;

    float[] results() throws Exception;

    /** How much of the last fit was the read of a DataFrame. */
    default double readSeconds() throws Exception {
      return 0;
    }
  }

  int setting(String name) {
    return Objects.requireNonNull(settings.get(name));
  }

  Map<String, Object> treeParameters() {
    int classes = setting("classes");
    String objective =
        classes == 1 ? "reg:squarederror" : classes == 2 ? "binary:logistic" : "multi:softmax";
    return Map.of(
        "objective",
        objective,
        "num_class",
        classes > 2 ? classes : 0,
        "max_depth",
        setting("depth"),
        "eta",
        ETA,
        "tree_method",
        "hist");
  }

  void runWith(Learner learner) throws Exception {
    for (int pass = 0; pass < passes; pass++) {
      System.out.println(
          REPORT_PREFIX
              + seconds(learner, true)
              + " "
              + seconds(learner, false)
              + " "
              + learner.readSeconds());
    }
    float[] values = learner.results();
    ByteBuffer bytes =
        ByteBuffer.allocate(Float.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(values);
    Files.write(Path.of(results), bytes.array());
  }

  private static double seconds(Learner learner, boolean fits) throws Exception {
    learner.prepare();
    long start = System.nanoTime();
    if (fits) {
      learner.fit();
    } else {
      learner.apply();
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
