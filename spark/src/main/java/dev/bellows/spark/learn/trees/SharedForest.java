package dev.bellows.spark.learn.trees;

import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.score.PackedForest;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A forest that tasks can score with. */
public record SharedForest(Shared<Loaded> loaded, Devices devices) implements Serializable {
  /** A forest, laid out for scoring at its first use in a process. */
  public static final class Loaded implements Serializable {
    private static final long serialVersionUID = 1;

    public final Forest forest;

    private transient @Nullable PackedForest packed;

    public Loaded(Forest forest) {
      this.forest = forest;
    }

    public synchronized PackedForest packed() {
      packed = packed == null ? new PackedForest(forest.trees(), forest.schema().width()) : packed;
      return packed;
    }
  }
}
