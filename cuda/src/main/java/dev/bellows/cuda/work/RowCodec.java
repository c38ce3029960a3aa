package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.device.RowPage;
import dev.bellows.kernel.device.Table;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Spark's unsafe rows to columns, and back: {@code rows.cu}. */
final class RowCodec {
  private RowCodec() {}

  static Table decode(Job job, List<RowPage> pages, List<FieldLayout> fields, int[] wanted) {
    int rows = Job.checkRows(pages.stream().mapToLong(RowPage::rows).sum());
    long[] starts = new long[rows];
    long size = 0;
    int row = 0;
    for (RowPage page : pages) {
      for (int i = 0; i < page.rows(); i++) {
        starts[row++] = size + page.starts()[i];
      }
      size += page.size();
    }
    long bytes =
        job.upload(
            pages.stream().map(page -> ByteBuffer.wrap(page.bytes(), 0, page.size())).toList());
    List<DeviceColumn> columns = new ArrayList<>();
    LongStream.Builder described = LongStream.builder();
    for (int ordinal : wanted) {
      DeviceColumn column = DeviceColumn.allocate(job, fields.get(ordinal).type, rows);
      columns.add(column.slicing(bytes, (int) size));
      column.asTarget(0).forEach(described);
      described.add(ordinal).add(fields.get(ordinal).ordinal());
    }
    long found = job.allocateFilled(8L * wanted.length, 0);
    long[] arguments = {
      rows,
      bytes,
      job.upload(starts),
      fields.size(),
      wanted.length,
      job.upload(described.build().toArray()),
      found
    };
    job.launch(Library.ROWS, "decode_rows", rows, arguments);
    long[] flags = job.read(found, wanted.length);
    return DeviceColumn.table(
        IntStream.range(0, flags.length).mapToObj(i -> columns.get(i).withOnly(flags[i])).toList(),
        rows);
  }

  static List<RowPage> encode(
      Job job, Table table, List<FieldLayout> fields, LongPredicate mayHold) {
    int rows = table.rows();
    long sources = DeviceColumn.uploadSources(job, table);
    long layouts = job.upload(fields.stream().mapToLong(FieldLayout::ordinal).toArray());
    long starts = job.allocate(4L * (rows + 1));
    job.launch(
        Library.ROWS, "measure_rows", rows + 1L, rows, fields.size(), sources, layouts, starts);
    int size = Job.checkBytes(8 * Selecting.scan(job, starts, rows + 1L));
    CudaWork.requireHostRoom(mayHold, size + 8L * rows);
    long words = job.allocateFilled(size, 0);
    job.launch(
        Library.ROWS, "write_rows", rows, rows, fields.size(), sources, layouts, starts, words);
    ByteBuffer wordStarts =
        ByteBuffer.allocate(Job.checkBytes(4L * (rows + 1))).order(ByteOrder.LITTLE_ENDIAN);
    job.download(starts, List.of(wordStarts));
    List<RowPage> pages = paginate(wordStarts.flip().asIntBuffer(), rows);
    job.download(words, pages.stream().map(page -> ByteBuffer.wrap(page.bytes())).toList());
    return pages;
  }

  private static List<RowPage> paginate(IntBuffer wordStarts, int rows) {
    List<RowPage> pages = new ArrayList<>();
    for (int first = 0, end = 0; first < rows; first = end) {
      int base = wordStarts.get(first);
      do {
        end++;
      } while (end < rows
          && end - first < RowPage.BYTES / 8
          && wordStarts.get(end + 1) - base <= RowPage.BYTES / 8);
      int[] starts =
          IntStream.rangeClosed(first, end).map(row -> 8 * (wordStarts.get(row) - base)).toArray();
      pages.add(new RowPage(new byte[starts[end - first]], starts));
    }
    return pages;
  }
}
