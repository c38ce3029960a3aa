package dev.bellows.spark.learn.input;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Examples;
import dev.bellows.spark.task.Pipeline;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Rows to learn from, checked and cached. */
public final class ExampleSet implements AutoCloseable {
  private final BlockCache cache;
  private final ExampleColumns source;
  private List<PartitionFacts> partitions = List.of();

  private ExampleSet(BlockCache cache, ExampleColumns source) {
    this.cache = cache;
    this.source = source;
  }

  /** Refuses wrong rows, and a DataFrame that has none. */
  public static ExampleSet read(
      Dataset<?> data, ExampleColumns source, int partitionsForGroups, String title) {
    BlockCache.Reader reader =
        input -> {
          ExampleReader blocks = new ExampleReader(source, input);
          return () -> Optional.ofNullable(blocks.next()).map(Examples::toArrays).orElse(null);
        };
    return BlockCache.read(
        source.select(data, partitionsForGroups),
        title,
        StorageLevel.MEMORY_AND_DISK(),
        reader,
        cache -> {
          ExampleSet set = new ExampleSet(cache, source);
          set.survey(title);
          return set;
        });
  }

  public long values() {
    return partitions.stream().mapToLong(PartitionFacts::values).sum();
  }

  public int width() {
    return filled().findFirst().orElseThrow().width();
  }

  /** How many starting scores each row has. */
  public int margins() {
    return filled().findFirst().orElseThrow().margins();
  }

  public float greatestLabel() {
    return filled().map(PartitionFacts::greatestLabel).reduce(Float.NEGATIVE_INFINITY, Math::max);
  }

  /** Gives members nearly equal numbers of rows, mostly from one executor. Groups stay whole. */
  public Deal deal(int members) {
    return Deal.of(cache.arrays(), partitions, members, !source.group().isEmpty());
  }

  @Override
  public void close() {
    cache.close();
  }

  static @Nullable Examples nextBlock(Iterator<Object> arrays) {
    return BlockCache.nextHead(arrays) instanceof int[] head
        ? Examples.ofArrays(head, arrays)
        : null;
  }

  private Stream<PartitionFacts> filled() {
    return partitions.stream().filter(facts -> facts.rows() > 0);
  }

  private void survey(String title) {
    partitions =
        Pipeline.ask(
            cache.arrays(), (all, scope) -> PartitionFacts.of(CollectionConverters.asJava(all)));
    for (PartitionFacts facts : partitions) {
      if (!facts.problem().isEmpty()) {
        throw new BadInputException(facts.problem());
      }
    }
    if (filled().findAny().isEmpty()) {
      throw new BadInputException("The " + title + " has no rows.");
    } else if (filled().noneMatch(PartitionFacts::weighs)) {
      throw new BadInputException(
          "The column '" + source.weight() + "' is zero in all of the " + title + ".");
    }
    Margins margins = source.margins();
    filled()
        .forEach(
            facts -> {
              if (facts.width() != width()) {
                throw source.features().wrongWidth(width(), facts.width());
              } else if (margins != null && facts.margins() != margins()) {
                throw margins.source().wrongWidth(margins(), facts.margins());
              }
            });
  }
}
