package dev.bellows.bench.learn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;

/**
 * Labelled rows, as every engine reads them. The file is little-endian, with 32 bits a number:
 * [rows][width][values][whether sparse][labels][values], and if sparse [starts][indexes].
 */
@SuppressWarnings("ArrayRecordComponent")
public record Matrix(int width, float[] labels, float[] values, int[] starts, int[] indexes) {
  static Matrix dense(int width, float[] labels, float[] values) {
    return new Matrix(width, labels, values, new int[0], new int[0]);
  }

  public static Matrix read(Path file) throws IOException {
    ByteBuffer bytes = map(file);
    int[] head = ints(bytes, 4);
    return new Matrix(
        head[1],
        floats(bytes, head[0]),
        floats(bytes, head[2]),
        ints(bytes, head[3] * (head[0] + 1)),
        ints(bytes, head[3] * head[2]));
  }

  public int rows() {
    return labels.length;
  }

  boolean isSparse() {
    return starts.length > 0;
  }

  public Vector vector(int row) {
    int start = isSparse() ? starts[row] : row * width;
    double[] own = new double[isSparse() ? starts[row + 1] - start : width];
    Arrays.setAll(own, i -> values[start + i]);
    return isSparse()
        ? Vectors.sparse(width, Arrays.copyOfRange(indexes, start, start + own.length), own)
        : Vectors.dense(own);
  }

  void write(Path file) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate(
                4 * (4 + labels.length + values.length + starts.length + indexes.length))
            .order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .asIntBuffer()
        .put(new int[] {rows(), width, values.length, isSparse() ? 1 : 0})
        .position(4 + labels.length + values.length)
        .put(starts)
        .put(indexes);
    bytes.asFloatBuffer().position(4).put(labels).put(values);
    Files.move(
        Files.write(file.resolveSibling("partial"), bytes.array()),
        file,
        StandardCopyOption.REPLACE_EXISTING);
  }

  private static ByteBuffer map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return channel
          .map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
          .order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  private static float[] floats(ByteBuffer bytes, int count) {
    float[] numbers = new float[count];
    bytes.asFloatBuffer().get(numbers);
    bytes.position(bytes.position() + Float.BYTES * count);
    return numbers;
  }

  private static int[] ints(ByteBuffer bytes, int count) {
    int[] numbers = new int[count];
    bytes.asIntBuffer().get(numbers);
    bytes.position(bytes.position() + Integer.BYTES * count);
    return numbers;
  }
}
