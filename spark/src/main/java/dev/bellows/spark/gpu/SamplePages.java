package dev.bellows.spark.gpu;

import dev.bellows.engine.offload.Cost;
import dev.bellows.engine.offload.Parcel;
import dev.bellows.engine.offload.Size;
import dev.bellows.engine.offload.Source;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import dev.bellows.parquet.page.SnappyChunk;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * A table's first two columns, longs and strings, as parquet-java encodes them: the first plain and
 * the second through a dictionary, both under Snappy. The CPU's side of it is the table itself.
 */
final class SamplePages implements Source, Parcel {
  private final Batch table;
  private boolean taken;

  SamplePages(Batch table) {
    this.table = table.select(new int[] {0, 1});
  }

  @Override
  public @Nullable Parcel next(Size limit) {
    Parcel parcel = taken ? null : this;
    taken = true;
    return parcel;
  }

  @Override
  public boolean hasEnded() {
    return taken;
  }

  @Override
  public Operator rest(LongConsumer countRead) {
    return taken ? Operator.EMPTY : open(countRead);
  }

  @Override
  public Cost cost() {
    return new Cost(Double.MAX_VALUE, table.columns.length);
  }

  @Override
  public Size size() {
    return new Size(table.rows, 0);
  }

  @Override
  public Operator open(LongConsumer countRead) {
    return Operators.counted(Operators.of(table), countRead);
  }

  @Override
  public List<Parcel> halves() {
    return List.of();
  }

  @Override
  public Table load(Work work) {
    return work.decodePages(
        List.of(List.of(longs()), List.of(strings())), List.of(Type.INT64, Type.BYTES), table.rows);
  }

  private Chunk longs() {
    Column column = table.columns[0];
    BytesInput values = SnappyChunk.plain(present(column).mapToLong(row -> column.values[row]));
    return new SnappyChunk(
        SnappyChunk.LONGS, List.of(dataPage(Page.Encoding.PLAIN, column, values)));
  }

  private Chunk strings() {
    Column column = table.columns[1];
    List<Binary> texts =
        present(column)
            .mapToLong(column::slice)
            .mapToObj(
                slice ->
                    Binary.fromConstantByteArray(
                        column.bytes, Slices.start(slice), Slices.length(slice)))
            .toList();
    List<Binary> entries = texts.stream().distinct().toList();
    BytesInput plain = SnappyChunk.plain(entries.stream().map(Binary::getBytes).toList());
    BytesInput ids = SnappyChunk.ids(texts.stream().mapToInt(entries::indexOf), entries.size());
    return new SnappyChunk(
        SnappyChunk.STRINGS,
        List.of(
            SnappyChunk.Body.of(Page.Encoding.DICTIONARY, entries.size(), null, plain),
            dataPage(Page.Encoding.IDS, column, ids)));
  }

  private SnappyChunk.Body dataPage(Page.Encoding encoding, Column column, BytesInput values) {
    IntStream levels = IntStream.range(0, table.rows).map(row -> column.isNull(row) ? 0 : 1);
    return SnappyChunk.Body.of(encoding, table.rows, levels, values);
  }

  private IntStream present(Column column) {
    return IntStream.range(0, table.rows).filter(row -> !column.isNull(row));
  }
}
