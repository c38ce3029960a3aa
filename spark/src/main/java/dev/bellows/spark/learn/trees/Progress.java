package dev.bellows.spark.learn.trees;

import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.model.Forest;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rounds that have been trained, kept on the driver for retries, and in a file for later
 * applications.
 */
final class Progress {
  private static final Logger LOG = LoggerFactory.getLogger(Progress.class);

  private final Recipe recipe;
  private final Optional<Checkpoints> files;
  private final List<Forest.Round> rounds = new ArrayList<>();
  private @Nullable Forest start;
  private @Nullable Long fingerprint;
  private int saved;

  /** Asks what has been trained on data with this fingerprint. */
  record Resume(long fingerprint) implements Serializable {}

  /** Its answer. */
  record Checkpoint(@Nullable Forest forest) implements Serializable {}

  /** The forest has just this round. */
  record Completed(int round, Forest latest) implements Serializable {}

  Progress(Recipe recipe, Optional<Checkpoints> files) {
    this.recipe = recipe;
    this.files = files;
  }

  synchronized Object answer(Object question) {
    if (question instanceof Resume resume) {
      adopt(resume.fingerprint);
      return new Checkpoint(start == null ? null : forest());
    }
    Completed completed = (Completed) question;
    if (completed.round == rounds.size()) {
      start = completed.latest;
      rounds.addAll(completed.latest.rounds());
    }
    return true;
  }

  synchronized int rounds() {
    return rounds.size();
  }

  synchronized boolean isFinished() {
    return !rounds.isEmpty() && recipe.isFinished(rounds);
  }

  synchronized Forest forest() {
    return Objects.requireNonNull(start).with(rounds);
  }

  /** Writes the file, if this many rounds have been added since it was last written. */
  void saveAfter(int interval) {
    Forest forest;
    long data;
    synchronized (this) {
      if (files.isEmpty() || rounds.size() - saved < interval) {
        return;
      }
      forest = forest();
      data = Objects.requireNonNull(fingerprint);
      saved = rounds.size();
    }
    files.get().write(data, forest);
  }

  synchronized void discardFile() {
    files.ifPresent(checkpoints -> checkpoints.delete(Objects.requireNonNull(fingerprint)));
  }

  /**
   * A query that is not deterministic may give other rows when a lost partition is computed again.
   */
  private void adopt(long data) {
    if (fingerprint == null || fingerprint != data) {
      if (!rounds.isEmpty()) {
        LOG.warn(
            "The training data came out differently when it was computed again, so training starts over");
      }
      fingerprint = data;
      start = files.flatMap(checkpoints -> checkpoints.read(data)).map(recipe::resume).orElse(null);
      rounds.clear();
      rounds.addAll(start == null ? List.of() : start.rounds());
      saved = rounds.size();
    }
  }
}
