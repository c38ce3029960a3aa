package dev.bellows.bench.learn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What an engine is asked to train, as JSON. It writes the held-out predictions as a row of
 * little-endian floats.
 */
public record TreeJob(
    String training,
    String heldOut,
    String predictions,
    int classes,
    int depth,
    int rounds,
    int threads,
    int passes) {
  static final double ETA = 0.3;

  /** Marks a line of seconds to fit and to score, among whatever else an engine prints. */
  static final String REPORT_PREFIX = "seconds ";

  /** One pass of an engine. */
  interface Learner {
    /** Comes before each timed step. */
    default void prepare() throws Exception {}

    void fit() throws Exception;

    /** Scores the training rows. */
    void score() throws Exception;

    /** A number, the chance of class 1, or the likeliest of more classes. */
    float[] predict(String file) throws Exception;
  }

  String objective() {
    return classes == 1 ? "reg:squarederror" : classes == 2 ? "binary:logistic" : "multi:softmax";
  }

  Map<String, Object> parameters() {
    return Map.of(
        "objective",
        objective(),
        "num_class",
        classes > 2 ? classes : 0,
        "max_depth",
        depth,
        "eta",
        ETA,
        "tree_method",
        "hist");
  }

  void runWith(Learner learner) throws Exception {
    for (int pass = 0; pass < passes; pass++) {
      System.out.println(REPORT_PREFIX + seconds(learner, true) + " " + seconds(learner, false));
    }
    float[] values = learner.predict(heldOut);
    ByteBuffer bytes =
        ByteBuffer.allocate(Float.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(values);
    Files.write(Path.of(predictions), bytes.array());
  }

  private static double seconds(Learner learner, boolean fits) throws Exception {
    learner.prepare();
    long start = System.nanoTime();
    if (fits) {
      learner.fit();
    } else {
      learner.score();
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
