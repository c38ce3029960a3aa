package dev.bellows.cuda.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads files from the plugin's own jar, which Spark's class loader may not see. */
public final class Resources {
  private Resources() {}

  /** One of the CUDA sources that ship in the jar. */
  public static String cuda(String name) {
    return new String(read("dev/bellows/cuda/" + name), UTF_8);
  }

  static byte[] read(String path) {
    try (InputStream file = Resources.class.getResourceAsStream("/" + path)) {
      if (file == null) {
        throw new UntranslatableException(path + " is not on the class path");
      }
      return file.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
