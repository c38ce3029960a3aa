package dev.bellows.cli;

import dev.bellows.bench.Project;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which tables a command uses. */
final class DataOptions {

  @Option(
      names = "--scale",
      paramLabel = "N",
      description =
          "The scale factor. Scale 1 takes about 0.3 GB of disk, or 1 GB for the clickstream.")
  @Nullable Double scale;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The folder of the tables; missing ones are generated. Default: data/SUITE/sfN.")
  @Nullable Path folder;

  record Choice(TableFolder data, double scale) {}

  Choice choose(Suite suite, double defaultScale) throws IOException {
    double asked = scale == null ? defaultScale : scale;
    if (!(asked >= suite.smallestScale && Double.isFinite(asked))) {
      throw new IllegalArgumentException("--scale must be at least " + suite.smallestScale + ".");
    }
    TableFolder data =
        folder == null
            ? TableFolder.under(suite, Project.current().dataFolder(), asked)
            : new TableFolder(suite, folder.toAbsolutePath().normalize());
    OptionalDouble found = data.scale();
    if (scale != null && found.isPresent() && found.getAsDouble() != asked) {
      throw new IllegalArgumentException(
          "%s holds scale %s, not %s. Name another folder with --data."
              .formatted(
                  data.folder(),
                  TableFolder.format(found.getAsDouble()),
                  TableFolder.format(asked)));
    }
    return new Choice(data, found.orElse(asked));
  }
}
