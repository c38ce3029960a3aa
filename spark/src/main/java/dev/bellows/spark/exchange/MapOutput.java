package dev.bellows.spark.exchange;

import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.compute.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.config.package$;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.api.ShuffleMapOutputWriter;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.shuffle.checksum.ShuffleChecksumSupport;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDataIO;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleMapOutputWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.storage.ShuffleBlockId;
import scala.Product2;

/** One map task's file, as the stock manager writes it: compressed, encrypted and summed alike. */
record MapOutput(
    BlockDependency dependency,
    long mapId,
    TaskContext context,
    ShuffleWriteMetricsReporter metrics)
    implements ShuffleChecksumSupport {

  /** Whether the files are the stock manager's, on local disk, and are not pushed anywhere. */
  static boolean canWrite(ShuffleDependency<?, ?, ?> dependency) {
    SparkEnv environment = SparkEnv.get();
    return environment.shuffleManager().getClass() == SortShuffleManager.class
        && !dependency.shuffleMergeAllowed()
        && environment
            .conf()
            .get(package$.MODULE$.SHUFFLE_IO_PLUGIN_CLASS())
            .equals(LocalDiskShuffleDataIO.class.getName());
  }

  /** Takes all the task's blocks, each with its partition. */
  MapStatus write(Collection<Product2<Object, InternalRow>> blocks) {
    long start = System.nanoTime();
    long[] lengths = commit(byPartition(blocks));
    metrics.incRecordsWritten(blocks.size());
    metrics.incBytesWritten(Arrays.stream(lengths).sum());
    metrics.incWriteTime(System.nanoTime() - start);
    RowBasedChecksum[] sums = dependency.rowBasedChecksums();
    if (sums.length > 0) {
      blocks.forEach(block -> sums[(Integer) block._1()].update(block._1(), block._2()));
    }
    return MapStatus$.MODULE$.apply(
        SparkEnv.get().blockManager().shuffleServerId(),
        lengths,
        mapId,
        RowBasedChecksum.getAggregatedChecksumValue(sums));
  }

  private static Map<Integer, List<byte[]>> byPartition(
      Collection<Product2<Object, InternalRow>> blocks) {
    Map<Integer, List<byte[]>> parts = new TreeMap<>();
    for (Product2<Object, InternalRow> block : blocks) {
      parts
          .computeIfAbsent((Integer) block._1(), partition -> new ArrayList<>())
          .add(BlockSerializer.unwrap(block._2()));
    }
    return parts;
  }

  private long[] commit(Map<Integer, List<byte[]>> parts) {
    Checksum[] checksums =
        createPartitionChecksums(dependency.partitioner().numPartitions(), SparkEnv.get().conf());
    ShuffleMapOutputWriter file = open();
    try {
      for (Map.Entry<Integer, List<byte[]>> part : parts.entrySet()) {
        int partition = part.getKey();
        OutputStream raw = file.getPartitionWriter(partition).openStream();
        write(
            partition,
            part.getValue(),
            checksums.length == 0 ? raw : new CheckedOutputStream(raw, checksums[partition]));
      }
      return file.commitAllPartitions(getChecksumValues(checksums)).getPartitionLengths();
    } catch (IOException | RuntimeException e) {
      abort(file, e);
      throw Failure.rethrow(e);
    }
  }

  private ShuffleMapOutputWriter open() {
    SortShuffleManager manager = (SortShuffleManager) SparkEnv.get().shuffleManager();
    // Being asked for a writer is how the manager learns whose files to delete with the shuffle.
    manager.getWriter(
        new BypassMergeSortShuffleHandle<>(dependency.shuffleId(), dependency),
        mapId,
        context,
        metrics);
    return new LocalDiskShuffleMapOutputWriter(
        dependency.shuffleId(),
        mapId,
        dependency.partitioner().numPartitions(),
        manager.shuffleBlockResolver(),
        SparkEnv.get().conf());
  }

  private void write(int partition, List<byte[]> blocks, OutputStream raw) throws IOException {
    context.killTaskIfInterrupted();
    ShuffleBlockId name = new ShuffleBlockId(dependency.shuffleId(), mapId, partition);
    try (OutputStream stream = SparkEnv.get().serializerManager().wrapStream(name, raw)) {
      for (byte[] block : blocks) {
        Blocks.write(block, stream);
      }
    }
  }

  private static void abort(ShuffleMapOutputWriter file, Exception cause) {
    try {
      file.abort(cause);
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }
}
