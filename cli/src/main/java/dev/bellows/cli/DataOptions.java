package dev.bellows.cli;

import dev.bellows.bench.Project;
import dev.bellows.bench.tpch.TpchData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which TPC-H tables a command uses. */
final class DataOptions {
  /** Below this the generator has too few suppliers to give each part four different ones. */
  private static final double SMALLEST_SCALE = 0.01;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "The scale factor, from 0.01. Scale 1 takes about 0.3 GB of disk.")
  @Nullable Double scale;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder of the tables; missing ones are generated. Default: data/tpch/sfN.")
  @Nullable Path folder;

  record Choice(TpchData data, double scale) {}

  Choice choose(double defaultScale) throws IOException {
    double asked = scale == null ? defaultScale : scale;
    if (!(asked >= SMALLEST_SCALE && Double.isFinite(asked))) {
      throw new IllegalArgumentException("--scale must be at least " + SMALLEST_SCALE + ".");
    }
    TpchData data =
        folder == null
            ? TpchData.under(Project.current().tpchFolder(), asked)
            : new TpchData(folder.toAbsolutePath().normalize());
    OptionalDouble found = data.scale();
    if (scale != null && found.isPresent() && found.getAsDouble() != asked) {
      throw new IllegalArgumentException(
          "%s holds scale %s, not %s. Name another folder with --data."
              .formatted(
                  data.folder(), TpchData.format(found.getAsDouble()), TpchData.format(asked)));
    }
    return new Choice(data, found.orElse(asked));
  }
}
