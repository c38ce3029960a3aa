package dev.bellows.bench.learn;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/**
 * Zalando's images of clothes (Xiao, Rasul and Vollgraf, 2017), from Debian's {@code
 * dataset-fashion-mnist}.
 */
final class FashionMnist {
  private static final Path FOLDER = Path.of("/usr/share/datasets/fashion-mnist");
  private static final int PIXELS = 28 * 28;

  private FashionMnist() {}

  /** The first images, if the share is below 1. */
  static Matrix read(boolean heldOut, double share) throws IOException {
    String part = heldOut ? "t10k" : "train";
    float[] labels = bytesOf(part + "-labels-idx1-ubyte.gz", 8);
    int rows = (int) Math.max(100, Math.min(1, share) * labels.length);
    return Matrix.dense(
        PIXELS,
        Arrays.copyOf(labels, rows),
        Arrays.copyOf(bytesOf(part + "-images-idx3-ubyte.gz", 16), rows * PIXELS));
  }

  private static float[] bytesOf(String name, int header) throws IOException {
    if (!Files.exists(FOLDER.resolve(name))) {
      throw new IOException(
          "There is no " + FOLDER.resolve(name) + ". Install Debian's dataset-fashion-mnist.");
    }
    try (InputStream input = new GZIPInputStream(Files.newInputStream(FOLDER.resolve(name)))) {
      byte[] bytes = input.readAllBytes();
      float[] numbers = new float[bytes.length - header];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = bytes[header + i] & 0xFF;
      }
      return numbers;
    }
  }
}
