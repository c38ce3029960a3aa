package dev.bellows.bench.micro;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.shuffle.BlockSplitter;
import dev.bellows.engine.shuffle.MurmurPartitioner;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Block;
import dev.bellows.spark.gpu.UnboundedScope;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Rows to blocks and back, with neither Spark's compression nor its files. */
public class Shuffling extends MicroBenchmark {
  @Param({"16", "200"})
  public int partitions;

  private final Batch rows = events();
  private List<byte[]> blocks = List.of();

  @Setup
  public void makeBlocks() {
    blocks = write();
  }

  @Benchmark
  public List<byte[]> write() {
    BlockSplitter splitter =
        new BlockSplitter(
            Operators.of(rows),
            EVENT_TYPES,
            new int[] {0},
            new MurmurPartitioner(partitions),
            partitions,
            new UnboundedScope());
    return Stream.generate(splitter::nextBlock)
        .takeWhile(Objects::nonNull)
        .map(Block::bytes)
        .toList();
  }

  @Benchmark
  public long read() {
    return drain(new BlockDecoder(EVENT_TYPES).decodeAll(blocks.iterator()));
  }
}
