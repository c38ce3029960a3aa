package dev.bellows.learn.trees.grow;

import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.bins.Layout;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The team's histograms. Each member sums its own rows over all columns, and then takes its share
 * of the columns from all members.
 */
final class Histograms {
  /** For the whole histograms of one step, and again for the shares that are kept between steps. */
  private static final long BUDGET_BYTES = 16 << 20;

  private static final int MOST_AT_ONCE = 128;
  private static final int FEWEST_KEPT = 32;

  private final Team team;
  private final Shard shard;
  private final int words;

  /** Where each member's share starts. */
  private final int[] starts;

  private final List<long[]> whole = new ArrayList<>();
  private final Deque<long[]> free = new ArrayDeque<>();
  private int inUse;

  Histograms(Team team, Layout layout, Shard shard) {
    this.team = team;
    this.shard = shard;
    words = 2 * layout.bins();
    starts =
        IntStream.rangeClosed(0, team.size())
            .map(member -> 2 * layout.firstBins[layout.firstColumnOf(member, team.size())])
            .toArray();
  }

  /** The same for all members, as is {@link #mayKeep}. */
  int mostAtOnce() {
    return (int)
        Math.max(1, Math.min(MOST_AT_ONCE, BUDGET_BYTES / Long.BYTES / Math.max(1, words)));
  }

  boolean mayKeep() {
    return inUse <= FEWEST_KEPT
        || (long) inUse * words * Long.BYTES / team.size() <= 4 * BUDGET_BYTES;
  }

  /** The team must meet again before the next call. */
  void build(Node root, List<Node> leaves) {
    while (whole.size() < leaves.size()) {
      whole.add(new long[words]);
    }
    List<long[]> own = whole.subList(0, leaves.size());
    shard.sum(root, leaves, own);
    List<List<LongBuffer>> received =
        team.exchangeParts(
            to ->
                own.stream()
                    .map(sums -> LongBuffer.wrap(sums, starts[to], starts[to + 1] - starts[to]))
                    .toList());
    for (int i = 0; i < leaves.size(); i++) {
      long[] share =
          free.isEmpty() ? new long[starts[team.member() + 1] - starts[team.member()]] : free.pop();
      received.get(0).get(i).get(share);
      for (List<LongBuffer> parts : received.subList(1, team.size())) {
        add(parts.get(i).array(), parts.get(i).position(), share);
      }
      leaves.get(i).histogram = share;
      inUse++;
    }
  }

  /** Turns a parent's histogram into that of the child whose sibling has one. */
  void subtract(Node parent, Node built, Node other) {
    long[] sums = Objects.requireNonNull(parent.histogram);
    long[] part = Objects.requireNonNull(built.histogram);
    for (int at = 0; at < sums.length; at++) {
      sums[at] -= part[at];
    }
    other.histogram = sums;
    parent.histogram = null;
  }

  void release(Node node) {
    if (node.histogram != null) {
      free.push(node.histogram);
      node.histogram = null;
      inUse--;
    }
  }

  private static void add(long[] source, int from, long[] sums) {
    for (int at = 0; at < sums.length; at++) {
      sums[at] += source[from + at];
    }
  }
}
