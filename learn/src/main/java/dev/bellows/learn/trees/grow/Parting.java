package dev.bellows.learn.trees.grow;

import dev.bellows.kernel.column.Unchecked;
import dev.bellows.learn.trees.bins.Bins;
import dev.bellows.learn.trees.bins.Layout;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Keeps each node's rows together, on the CPU. It parts a node only once its children's rows are
 * needed.
 */
final class Parting {
  /**
   * Finding one row's bin of a sparse column costs about as much as marking this many of its
   * entries.
   */
  private static final int SEARCH_COST = 8;

  private static final int FIELD_BITS = 18;
  private static final int ROW_MASK = (1 << (Long.SIZE - 2 * FIELD_BITS)) - 1;

  private static final byte[] AS_MARKED = Arrays.copyOf(new byte[] {0, 1}, Layout.DENSE_BINS);
  private static final byte[] UNLESS_MARKED = Arrays.copyOf(new byte[] {1, 0}, Layout.DENSE_BINS);

  /** Each row's [gradient:18][hessian:18][row:28] of the first limb. Rows ascend within a node. */
  final long[] order;

  private final Bins bins;
  private final Gradients gradients;
  private final long[] spare;

  /** For a sparse column, the rows that do not go its usual bin's way. All zero between uses. */
  private final byte[] marks;

  /** Sees a node's rows through a byte for each row, and the side that each byte goes to. */
  private interface Pass {
    void run(byte[] column, byte[] sides);
  }

  Parting(Bins bins, Gradients gradients) {
    this.gradients = gradients;
    this.bins = bins;
    order = new long[bins.rows.count()];
    spare = new long[order.length];
    marks = new byte[bins.rows.starts().length];
  }

  static int rowOf(long entry) {
    return (int) entry & ROW_MASK;
  }

  /** As a limb has it. */
  static long packedOf(long entry) {
    return (entry >> (Long.SIZE - FIELD_BITS) << Integer.SIZE)
        + (entry << FIELD_BITS >> (Long.SIZE - FIELD_BITS));
  }

  /** Sets the node's stretch of the order. */
  void locate(Node node) {
    Deque<Node> path = new ArrayDeque<>();
    for (Node above = node; above != null && above.first < 0; above = above.parent) {
      path.push(above);
    }
    for (Node below : path) {
      Node parent = below.parent;
      if (parent == null) {
        start(gradients.limbs.get(0).words());
        below.first = 0;
        below.end = order.length;
      } else {
        withSides(parent, (column, sides) -> part(parent, column, sides));
      }
    }
  }

  /** Gives each row the number of its leaf. The last splits need not move any row for that. */
  void findLeaves(List<Node> nodes, int[] leaves) {
    Deque<Node> open = new ArrayDeque<>(List.of(nodes.get(0)));
    while (!open.isEmpty()) {
      Node node = open.pop();
      locate(node);
      if (node.isLeaf()) {
        for (int i = node.first; i < node.end; i++) {
          leaves[rowOf(order[i])] = node.number;
        }
      } else if (node.children.get(0).first < 0 && node.children.stream().allMatch(Node::isLeaf)) {
        withSides(node, (column, sides) -> label(node, column, sides, leaves));
      } else {
        node.children.forEach(open::push);
      }
    }
  }

  private void start(long[] words) {
    for (int row = 0; row < words.length; row++) {
      order[row] =
          Gradients.gradientOf(words[row]) << (Long.SIZE - FIELD_BITS)
              | words[row] << (Long.SIZE - FIELD_BITS) >>> FIELD_BITS
              | row;
    }
  }

  private void label(Node node, byte[] column, byte[] sides, int[] leaves) {
    int left = node.children.get(0).number;
    for (int i = node.first, end = node.end; i < end; i++) {
      int row = rowOf(order[i]);
      Unchecked.set(leaves, row, left + Unchecked.get(sides, 0, Unchecked.get(column, 0, row)));
    }
  }

  private void part(Node node, byte[] column, byte[] sides) {
    int moved = part(order, node.first, node.end, column, sides, spare);
    int middle = node.end - moved;
    System.arraycopy(spare, 0, order, middle, moved);
    node.children.get(0).first = node.first;
    node.children.get(0).end = middle;
    node.children.get(1).first = middle;
    node.children.get(1).end = node.end;
  }

  /** Writes each row to both sides, and keeps it on one. Gives how many went right. */
  private static int part(
      long[] entries, int first, int end, byte[] column, byte[] sides, long[] right) {
    long moved = 0;
    for (int i = first; i < end; i++) {
      long entry = entries[i];
      Unchecked.set(entries, i - moved, entry);
      Unchecked.set(right, moved, entry);
      moved += Unchecked.get(sides, 0, Unchecked.get(column, 0, rowOf(entry)));
    }
    return (int) moved;
  }

  private void withSides(Node node, Pass pass) {
    int column = node.split().column();
    Layout layout = bins.layout;
    byte[] sides = node.split().sides(layout.columns.get(column));
    if (column < layout.denseColumns) {
      pass.run(bins.dense[column], sides);
      return;
    }
    byte usual = sides[layout.usualBins[column]];
    int entries =
        bins.binStarts[layout.firstBins[column + 1]] - bins.binStarts[layout.firstBins[column]];
    if (entries / SEARCH_COST < node.end - node.first) {
      markEntries(column, sides, usual, (byte) 1);
      pass.run(marks, usual == 0 ? AS_MARKED : UNLESS_MARKED);
      markEntries(column, sides, usual, (byte) 0);
      return;
    }
    for (int i = node.first; i < node.end; i++) {
      marks[rowOf(order[i])] = sides[bins.binOf(rowOf(order[i]), column)];
    }
    pass.run(marks, AS_MARKED);
    for (int i = node.first; i < node.end; i++) {
      marks[rowOf(order[i])] = 0;
    }
  }

  private void markEntries(int column, byte[] sides, byte usual, byte mark) {
    int firstBin = bins.layout.firstBins[column];
    for (int bin = firstBin; bin < bins.layout.firstBins[column + 1]; bin++) {
      for (int at = bins.binStarts[bin];
          sides[bin - firstBin] != usual && at < bins.binStarts[bin + 1];
          at++) {
        marks[bins.rowsByBin[at]] = mark;
      }
    }
  }
}
