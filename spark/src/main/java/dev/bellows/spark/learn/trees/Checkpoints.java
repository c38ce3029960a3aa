package dev.bellows.spark.learn.trees;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.spark.interop.Serial;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checkpoints in a folder. A file's name is a digest of the data and of all that shapes the rounds,
 * so no other run's is ever used. A file that cannot be written or read costs time, never the
 * model.
 */
public final class Checkpoints {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

  private final ModelFiles files;
  private final Path folder;
  private final String recipeDigest;

  /** Refuses a folder that cannot be made. */
  public Checkpoints(ModelFiles files, String folder, Recipe recipe) {
    this.files = files;
    this.folder = new Path(folder);
    List<Object> parts =
        Arrays.asList(
            recipe.goal(),
            recipe.growth(),
            recipe.schema(),
            recipe.absent(),
            recipe.baseScore(),
            recipe.metricNames(),
            digestOf(recipe.customObjective()),
            digestOf(recipe.customMetric()));
    recipeDigest = DigestUtils.sha256Hex(parts.toString());
    try {
      this.folder.getFileSystem(files.configuration()).mkdirs(this.folder);
    } catch (IOException e) {
      throw new BadInputException("The checkpointPath '" + folder + "' cannot be used: " + e);
    }
  }

  Optional<Forest> read(long fingerprint) {
    try {
      Forest forest = files.read(fileOf(fingerprint));
      LOG.info(
          "Training resumes from the {} rounds in {}", forest.rounds().size(), fileOf(fingerprint));
      return Optional.of(forest);
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (IOException | BadInputException e) {
      LOG.warn("The checkpoint {} cannot be read, so training starts over", fileOf(fingerprint), e);
      return Optional.empty();
    }
  }

  void write(long fingerprint, Forest forest) {
    try {
      files.write(fileOf(fingerprint), forest);
    } catch (IOException e) {
      LOG.warn("The checkpoint {} cannot be written", fileOf(fingerprint), e);
    }
  }

  void delete(long fingerprint) {
    try {
      folder.getFileSystem(files.configuration()).delete(fileOf(fingerprint), false);
    } catch (IOException e) {
      LOG.warn("The checkpoint {} cannot be deleted", fileOf(fingerprint), e);
    }
  }

  private Path fileOf(long fingerprint) {
    return new Path(
        folder,
        "trees-" + DigestUtils.sha256Hex(recipeDigest + fingerprint).substring(0, 32) + ".json");
  }

  /**
   * Of a function's fields and of its class's code. One whose code cannot be found matches no other
   * run.
   */
  private static String digestOf(@Nullable Serializable function) {
    if (function == null) {
      return "";
    }
    Class<?> type =
        function.getClass().isHidden() ? function.getClass().getNestHost() : function.getClass();
    try (InputStream code =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return DigestUtils.sha256Hex(Serial.write(function))
          + (code == null ? UUID.randomUUID() : DigestUtils.sha256Hex(code));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
