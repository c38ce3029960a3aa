package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.function.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Blocks to columns, and back: {@code blocks.cu}. */
final class BlockCodec {
  private record Span(int partition, long first, int rows) {}

  private BlockCodec() {}

  static Table decode(Job job, List<byte[]> blocks, List<Type> types, int[] wanted) {
    LongStream.Builder described = LongStream.builder();
    long start = 0;
    long total = 0;
    for (byte[] block : blocks) {
      int rows = block.length < Integer.BYTES + Block.PADDING ? -1 : Memory.readInt(block, 0);
      if (rows < 0 || rows > Batch.MAX_ROWS) {
        throw new Declined(Reason.UNSUPPORTED, "a block is corrupt");
      }
      described.add(start).add(block.length).add(total).add(rows);
      start += block.length;
      total += rows;
    }
    int rows = Job.checkRows(total);
    long bytes = job.upload(blocks.stream().map(ByteBuffer::wrap).toList());
    Map<Integer, DeviceColumn> columns = new HashMap<>();
    for (int ordinal : wanted) {
      columns.put(
          ordinal,
          DeviceColumn.allocate(job, types.get(ordinal), rows).slicing(bytes, (int) start));
    }
    long found = job.allocateFilled(8L * types.size(), 0);
    long[] arguments = {
      bytes,
      blocks.size(),
      job.upload(described.build().toArray()),
      types.size(),
      uploadTargets(job, types, columns),
      found,
      job.unfinishedFlag()
    };
    job.launch(
        Library.BLOCKS, "decode_blocks", (long) blocks.size() * WorkQueue.BLOCK_SIZE, arguments);
    long[] flags = job.read(found, types.size());
    columns.replaceAll((ordinal, column) -> column.withOnly(flags[ordinal]));
    return DeviceColumn.table(Arrays.stream(wanted).mapToObj(columns::get).toList(), rows);
  }

  private static long uploadTargets(Job job, List<Type> types, Map<Integer, DeviceColumn> columns) {
    LongStream.Builder words = LongStream.builder();
    for (int i = 0; i < types.size(); i++) {
      DeviceColumn column = columns.get(i);
      (column == null ? LongStream.of(0, 0, 0) : column.asTarget(0)).forEach(words);
      words.add(types.get(i).ordinal());
    }
    return job.upload(words.build().toArray());
  }

  /**
   * Partition {@code i} has the rows at the positions from {@code starts[i]} on; 0 for all rows.
   */
  static List<Block> encode(
      Job job, Table table, long positions, long[] starts, LongPredicate mayHold) {
    long sources = DeviceColumn.uploadSources(job, table);
    List<Span> spans = new ArrayList<>();
    for (int partition = 0; partition + 1 < starts.length; partition++) {
      int rows = (int) (starts[partition + 1] - starts[partition]);
      spans.addAll(cut(new Span(partition, starts[partition], rows), Batch.MAX_ROWS));
    }
    while (true) {
      Measured measured = new Measured(job, spans, table.columns().size(), sources, positions);
      List<Span> smaller = measured.cutOversized();
      if (smaller.size() == spans.size()) {
        return measured.write(mayHold);
      }
      spans = smaller;
    }
  }

  private static List<Span> cut(Span span, int most) {
    List<Span> parts = new ArrayList<>();
    for (int done = 0; done < span.rows; done += most) {
      parts.add(new Span(span.partition, span.first + done, Math.min(most, span.rows - done)));
    }
    return parts;
  }

  /** Spans with the sizes of their pieces, a piece being one column of one block. */
  private static final class Measured {
    private static final int MEASURE_BYTES = 40;

    private final Job job;
    private final List<Span> spans;
    private final int columns;
    private final int pieces;
    private final long[] common;

    /** For each piece: [its size][how much of that is byte strings]. */
    private final long[] sizes;

    Measured(Job job, List<Span> spans, int columns, long sources, long positions) {
      this.job = job;
      this.spans = spans;
      this.columns = columns;
      pieces = Job.checkRows((long) spans.size() * columns);
      long described =
          job.upload(
              spans.stream().flatMapToLong(span -> LongStream.of(span.first, span.rows)).toArray());
      common =
          new long[] {
            pieces,
            described,
            columns,
            sources,
            positions,
            job.allocate((long) MEASURE_BYTES * pieces)
          };
      long results = job.allocate(16L * pieces);
      launch("measure_pieces", results);
      sizes = job.read(results, 2 * pieces);
    }

    List<Span> cutOversized() {
      List<Span> parts = new ArrayList<>();
      for (int i = 0; i < spans.size(); i++) {
        long shares = 1 + sum(i, 1) / Block.MAX_BYTES;
        parts.addAll(cut(spans.get(i), (int) ((spans.get(i).rows + shares - 1) / shares)));
      }
      return parts;
    }

    List<Block> write(LongPredicate mayHold) {
      long[] starts = new long[pieces + 1];
      for (int i = 0; i < pieces; i++) {
        starts[i + 1] = starts[i] + sizes[2 * i];
      }
      CudaWork.requireHostRoom(mayHold, starts[pieces]);
      long bytes = job.allocate(starts[pieces]);
      launch("write_pieces", job.upload(starts), bytes);
      List<Block> blocks = IntStream.range(0, spans.size()).mapToObj(this::newBlock).toList();
      job.download(bytes, blocks.stream().map(Measured::bodyOf).toList());
      return blocks;
    }

    private Block newBlock(int index) {
      Span span = spans.get(index);
      byte[] bytes = new byte[Integer.BYTES + Job.checkBytes(sum(index, 0)) + Block.PADDING];
      Memory.writeInt(bytes, 0, span.rows);
      return new Block(span.partition, bytes, span.rows, 8L * span.rows * columns + sum(index, 1));
    }

    private static ByteBuffer bodyOf(Block block) {
      int size = block.bytes().length - Integer.BYTES - Block.PADDING;
      return ByteBuffer.wrap(block.bytes(), Integer.BYTES, size);
    }

    private long sum(int span, int part) {
      long total = 0;
      for (int piece = span * columns; piece < (span + 1) * columns; piece++) {
        total += sizes[2 * piece + part];
      }
      return total;
    }

    private void launch(String kernel, long... further) {
      long[] all = LongStream.concat(LongStream.of(common), LongStream.of(further)).toArray();
      job.launch(Library.BLOCKS, kernel, (long) pieces * WorkQueue.BLOCK_SIZE, all);
    }
  }
}
