package dev.bellows.spark.learn.input;

import dev.bellows.learn.data.Examples;
import dev.bellows.spark.interop.Scala;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Which blocks of a cached RDD each member of a team reads. Spark allows no coalescing in a barrier
 * stage, so the members read the partitions themselves.
 */
public record Deal(RDD<Object> arrays, List<List<Piece>> hands) implements Serializable {
  /** Some blocks of a partition. The last piece takes all that a recomputed partition may have. */
  record Piece(Partition partition, String place, int firstBlock, int endBlock)
      implements Serializable {}

  static Deal of(
      RDD<Object> arrays, List<PartitionFacts> facts, int members, boolean wholePartitions) {
    List<List<Piece>> hands = Stream.<List<Piece>>generate(ArrayList::new).limit(members).toList();
    double rowsEach = (double) facts.stream().mapToLong(PartitionFacts::rows).sum() / members;
    long dealt = 0;
    for (int index :
        IntStream.range(0, facts.size())
            .boxed()
            .sorted(Comparator.comparing(i -> facts.get(i).place()))
            .toList()) {
      PartitionFacts partition = facts.get(index);
      List<Long> units =
          wholePartitions
              ? List.of(partition.rows())
              : partition.blockRows().stream().map(Long::valueOf).toList();
      for (int block = 0; block < units.size(); dealt += units.get(block++)) {
        List<Piece> hand =
            hands.get((int) Math.min(members - 1, (dealt + units.get(block) / 2) / rowsEach));
        boolean continues = !hand.isEmpty() && hand.get(hand.size() - 1).partition.index() == index;
        int first = continues ? hand.remove(hand.size() - 1).firstBlock : block;
        hand.add(
            new Piece(
                arrays.partitions()[index],
                partition.place(),
                first,
                block == units.size() - 1 ? Integer.MAX_VALUE : block + 1));
      }
    }
    return new Deal(arrays, hands);
  }

  /** Where most of a member's blocks are likely to be. */
  public List<String> placesOf(int member) {
    List<Piece> hand = hands.get(member);
    return hand.isEmpty() ? List.of() : List.of(hand.get(hand.size() / 2).place);
  }

  /** The shuffles that a recomputed partition would read. */
  public List<Dependency<?>> shuffles() {
    Set<Dependency<?>> shuffles = new LinkedHashSet<>();
    Set<RDD<?>> seen = new HashSet<>();
    for (Deque<RDD<?>> open = new ArrayDeque<>(List.of(arrays)); !open.isEmpty(); ) {
      for (Dependency<?> dependency : Scala.<Dependency<?>>list(open.pop().dependencies())) {
        if (dependency instanceof ShuffleDependency) {
          shuffles.add(dependency);
        } else if (seen.add(dependency.rdd())) {
          open.push(dependency.rdd());
        }
      }
    }
    return List.copyOf(shuffles);
  }

  /** Each pass fetches the blocks anew, and holds one at a time. */
  public Iterable<Examples> open(int member, TaskContext task) {
    return () ->
        CollectionConverters.asJava(
            CollectionConverters.asScala(hands.get(member).iterator())
                .flatMap(piece -> blocksOf(piece, task)));
  }

  /** Reads to the partition's end, which lets go of its lock. */
  private scala.collection.Iterator<Examples> blocksOf(Piece piece, TaskContext task) {
    Iterator<Object> all = CollectionConverters.asJava(arrays.iterator(piece.partition, task));
    int[] next = {0};
    return Scala.pulling(() -> ExampleSet.nextBlock(all))
        .filter(
            block -> {
              task.killTaskIfInterrupted();
              int index = next[0]++;
              return index >= piece.firstBlock && index < piece.endBlock;
            });
  }
}
