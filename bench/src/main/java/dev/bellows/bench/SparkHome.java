package dev.bellows.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** A local cluster starts its executors from {@code jars/}, and leaves their logs in work/. */
public final class SparkHome {
  private SparkHome() {}

  public static Path assemble(Path home, List<Path> classPath) throws IOException {
    FileUtils.deleteDirectory(home.toFile());
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (Path jar : classPath) {
      if (Files.isRegularFile(jar)) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    return home;
  }
}
