package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.step.Aggregation;
import dev.bellows.cuda.step.CudaStep;
import dev.bellows.cuda.step.StepRun;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.DenseWork;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.device.KeySet;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.RowPage;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.kernel.device.Work;
import dev.bellows.kernel.function.Murmur3;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/** A job's operations, each handed to its family of kernels. */
public record CudaWork(Job job) implements Work {
  static void requireHostRoom(LongPredicate mayHold, long bytes) {
    if (!mayHold.test(bytes)) {
      throw new Declined(Reason.MEMORY, "the host has no room for a result of " + bytes + " bytes");
    }
  }

  @Override
  public Table decodeBlocks(List<byte[]> blocks, List<Type> types, int[] wanted) {
    return BlockCodec.decode(job, blocks, types, wanted);
  }

  @Override
  public Table decodePages(List<List<Chunk>> columns, List<Type> types, int rows) {
    return PageDecoding.decode(job, columns, types, rows);
  }

  @Override
  public Table decodeRows(List<RowPage> pages, List<FieldLayout> fields, int[] wanted) {
    return RowCodec.decode(job, pages, fields, wanted);
  }

  @Override
  public Table compute(Table input, Device.Step step) {
    return new StepRun(job, (CudaStep) step).compute(input);
  }

  @Override
  public Groups aggregate(Table input, Device.Step step, boolean groupsMayRepeat) {
    return new Aggregation(job, (CudaStep) step).run(input, groupsMayRepeat);
  }

  @Override
  public Table filter(Table input, int column, KeySet keys) {
    long words =
        job.share(
            keys.words(),
            0,
            Long.class,
            () -> job.upload(keys.words()),
            address -> new long[] {address});
    long source = DeviceColumn.uploadSources(job, input.select(column));
    return Choice.among(job, input.rows())
        .launch(
            Library.HASH,
            "choose_members",
            source,
            words,
            keys.size(),
            keys.isBitmap() ? 1 : 0,
            keys.minimum())
        .of(input);
  }

  @Override
  public Table filter(Table input, Table flags, boolean wanted) {
    return Selecting.flagged(job, flags, wanted).of(input);
  }

  @Override
  public Table sort(Table input, List<SortKey> keys, int limit) {
    return Sorting.sort(job, input, keys, limit);
  }

  @Override
  public Table gather(Table input, Table positions, boolean padded) {
    return Selecting.gather(job, input, positions, padded);
  }

  @Override
  public Index index(Table rows, int[] keys) {
    return JoinIndex.build(job, rows, keys);
  }

  @Override
  public Index share(Object source, long number, Supplier<Index> build) {
    return job.share(source, number, Index.class, build, index -> ((JoinIndex) index).buffers());
  }

  @Override
  public Table match(Index index, Table keys, boolean firstOnly) {
    return ((JoinIndex) index).match(job, keys, firstOnly);
  }

  @Override
  public Table addUnpaired(Table pairs, int side, int sideRows) {
    return Selecting.addUnpaired(job, pairs, side, sideRows);
  }

  @Override
  public Table mark(Table positions, int rows) {
    return Selecting.mark(job, positions, rows);
  }

  @Override
  public List<Block> encodeBlocks(
      Table input, int columns, int[] keys, int partitions, LongPredicate mayHold) {
    int rows = input.rows();
    Table sent = new Table(input.columns().subList(0, columns), rows);
    if (partitions == 1 || rows == 0) {
      return BlockCodec.encode(job, sent, 0, new long[] {0, rows}, mayHold);
    }
    long assigned = job.allocate(8L * rows);
    long sources = DeviceColumn.uploadSources(job, input.select(keys));
    job.launch(
        Library.HASH,
        "assign_partitions",
        rows,
        rows,
        sources,
        keys.length,
        Murmur3.SPARK_SEED,
        partitions,
        assigned);
    Sorting.Runs runs = Sorting.arrange(job, DeviceColumn.integers(rows, assigned), partitions);
    return BlockCodec.encode(
        job, sent, runs.members(), job.read(runs.starts(), partitions + 1), mayHold);
  }

  @Override
  public List<RowPage> encodeRows(Table input, List<FieldLayout> fields, LongPredicate mayHold) {
    return RowCodec.encode(job, input, fields, mayHold);
  }

  @Override
  public TreeWork trees() {
    return new TreeKernels(job);
  }

  @Override
  public NeighborWork neighbors() {
    return new NeighborKernels(job);
  }

  @Override
  public DenseWork dense() {
    return new DenseLaunches(job);
  }

  @Override
  public void keepOnly(Table table) {
    job.keepOnly(DeviceColumn.buffersOf(table));
  }
}
