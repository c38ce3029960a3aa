package dev.bellows.spark.exchange;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.KeyHashes;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.joinfilter.Plans;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.jspecify.annotations.Nullable;

/**
 * Spark's checksums of shuffled rows, by which it learns that a retried task gave other rows. They
 * hold for any order of rows, and any cuts between blocks.
 *
 * @param types of the columns; null if there are no checksums
 * @param retriesStages whether a mismatch has Spark run the later stages again
 * @param retriesQuery whether it has Spark run those of the query's other jobs again too
 */
record RowChecksums(@Nullable List<Type> types, boolean retriesStages, boolean retriesQuery)
    implements Serializable {
  private static final String SETTINGS = "spark.sql.shuffle.orderIndependentChecksum.";

  /** A stage that is sure to repeat itself saves their cost. */
  static RowChecksums of(SparkPlan owner, List<Type> types) {
    SQLConf conf = owner.conf();
    boolean retries = conf.shuffleChecksumMismatchFullRetryEnabled();
    boolean wanted =
        (retries || conf.shuffleOrderIndependentChecksumEnabled()) && !isSureToRepeat(owner);
    String queries = SETTINGS + "enableQueryLevelRollbackOnMismatch";
    return new RowChecksums(
        wanted ? types : null,
        wanted && retries,
        wanted
            && SQLConf$.MODULE$.containsConfigKey(queries)
            && Boolean.parseBoolean(conf.getConfString(queries)));
  }

  /** One for each partition, for one task. */
  RowBasedChecksum[] open(int partitions) {
    if (types == null) {
      return new RowBasedChecksum[0];
    }
    Hasher hasher = new Hasher(new BlockDecoder(types), new KeyHasher());
    return Stream.generate(() -> new Sum(hasher))
        .limit(partitions)
        .toArray(RowBasedChecksum[]::new);
  }

  private static boolean isSureToRepeat(SparkPlan owner) {
    return !Trees.anyExpression(owner, part -> !part.deterministic())
        && owner.children().forall(Plans::isStageRepeatable);
  }

  private record Hasher(BlockDecoder decoder, KeyHasher keys) {
    long sumOf(byte[] block) {
      Batch rows = decoder.decode(block);
      return Arrays.stream(keys.hash(rows), 0, rows.rows)
          .map(hash -> KeyHashes.mix(hash + 1))
          .sum();
    }
  }

  private static final class Sum extends RowBasedChecksum {
    private static final long serialVersionUID = 1;

    private final transient Hasher hasher;
    private long total;

    Sum(Hasher hasher) {
      this.hasher = hasher;
    }

    @Override
    public long calculateRowChecksum(Object partition, Object block) {
      return hasher.sumOf(BlockSerializer.unwrap((InternalRow) block));
    }

    @Override
    public void update(Object partition, Object block) {
      total += calculateRowChecksum(partition, block);
    }

    @Override
    public long getValue() {
      return total;
    }
  }
}
