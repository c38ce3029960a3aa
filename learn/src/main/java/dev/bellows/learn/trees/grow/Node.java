package dev.bellows.learn.trees.grow;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node of a growing tree. Each member has its own, with its own rows and its share of the
 * histogram.
 */
final class Node {
  final @Nullable Node parent;
  final int depth;

  /** The same whatever the order of growth. Seeds the node's sample of columns. */
  final long key;

  final long gradient;
  final long hessian;

  // The bounds that monotone features put on the weight.
  double lower = Double.NEGATIVE_INFINITY;
  double upper = Double.POSITIVE_INFINITY;

  /** The best there is; it is in force once there are children. */
  @Nullable Split split;

  List<Node> children = List.of();
  long @Nullable [] histogram;

  // The node's stretch of the rows' order, once the CPU has parted them this far.
  int first = -1;
  int end = -1;

  /** Its place in the order of growth. */
  int birth;

  /** Its place in the latest listing of the tree. */
  int number;

  Node(@Nullable Node parent, long key, long gradient, long hessian) {
    this.parent = parent;
    this.key = key;
    this.gradient = gradient;
    this.hessian = hessian;
    depth = parent == null ? 0 : parent.depth + 1;
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  Split split() {
    return Objects.requireNonNull(split);
  }

  /** Numbers the tree level by level. */
  List<Node> list() {
    List<Node> nodes = new ArrayList<>(List.of(this));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.get(i).number = i;
      nodes.addAll(nodes.get(i).children);
    }
    return nodes;
  }
}
