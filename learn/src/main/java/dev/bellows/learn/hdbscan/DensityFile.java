package dev.bellows.learn.hdbscan;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Points;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A fitted HDBSCAN as big-endian bytes: [version][width][points], then for each point [its
 * values][rows][core cost], and for each edge [from][to][weight][cost].
 */
public final class DensityFile {
  private static final int VERSION = 1;

  private DensityFile() {}

  public static void write(Density density, DataOutput output) throws IOException {
    Points points = density.index().points;
    for (int number : new int[] {VERSION, points.width(), points.count()}) {
      output.writeInt(number);
    }
    for (int point = 0; point < points.count(); point++) {
      for (int at = point * points.width(); at < (point + 1) * points.width(); at++) {
        output.writeDouble(points.values()[at]);
      }
      output.writeInt(density.counts()[point]);
      output.writeDouble(density.cores()[point]);
    }
    Edges tree = density.tree();
    for (int edge = 0; edge < tree.count(); edge++) {
      output.writeInt(tree.froms()[edge]);
      output.writeInt(tree.tos()[edge]);
      output.writeDouble(tree.weights()[edge]);
      output.writeDouble(tree.costs()[edge]);
    }
  }

  /** The points keep their places, so that every label stays what it was. */
  public static Density read(Distance distance, DataInput input) throws IOException {
    int version = input.readInt();
    if (version != VERSION) {
      throw new IOException(
          "The model has format " + version + ", and this Bellows reads " + VERSION);
    }
    int width = input.readInt();
    int[] counts = new int[input.readInt()];
    double[] values = new double[Math.multiplyExact(counts.length, width)];
    double[] cores = new double[counts.length];
    for (int point = 0; point < counts.length; point++) {
      for (int at = point * width; at < (point + 1) * width; at++) {
        values[at] = input.readDouble();
      }
      counts[point] = input.readInt();
      cores[point] = input.readDouble();
    }
    Edges tree = Edges.blank(counts.length - 1);
    for (int edge = 0; edge < tree.count(); edge++) {
      tree.set(edge, input.readInt(), input.readInt(), input.readDouble(), input.readDouble());
    }
    return new Density(
        Index.keepingOrder(distance, new Points(width, values)), counts, cores, tree);
  }
}
