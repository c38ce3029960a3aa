package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Unpacker;
import dev.bellows.parquet.Shape;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;

/** Takes one column's values apart, and hands each leaf its levels and values. */
final class Shredder {
  private final Shape<Integer> shape;
  private final int repetition;
  private final List<Shredder> children;
  private final Unpacker unpacker = new Unpacker();
  private final Unpacker halves = new Unpacker();
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final Entries.Room defined = new Entries.Room();
  private final Entries.Room elements = new Entries.Room();
  private final boolean inMillis;

  /** A leaf is its column's number in the file. */
  Shredder(Shape<Integer> shape, int repetition, List<ColumnDescriptor> columns) {
    this.shape = shape;
    this.repetition = repetition;
    int inner = shape.kind() == Shape.Kind.STRUCT ? repetition : repetition + 1;
    children = shape.children().stream().map(child -> new Shredder(child, inner, columns)).toList();
    inMillis =
        shape.leaf() != null
            && columns.get(shape.leaf()).getPrimitiveType().getLogicalTypeAnnotation()
                instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time
            && time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS;
  }

  void write(Column values, int rows, List<ChunkWriter> chunks) {
    if (shape.leaf() != null && values.nulls == null) {
      chunks.get(shape.leaf()).append(rows, null, stored(values, rows), rows);
    } else {
      write(values, rows, Entries.ofRows(rows), rows, chunks);
    }
  }

  private void write(Column values, int slots, Entries outer, int rows, List<ChunkWriter> chunks) {
    Entries entries = outer.through(values, shape.definition(), defined);
    if (shape.leaf() != null) {
      int[] positions = buffer.positions(entries.count());
      int count = 0;
      for (int i = 0; i < entries.count(); i++) {
        positions[count] = entries.slots()[i];
        count += entries.slots()[i] < 0 ? 0 : 1;
      }
      chunks
          .get(shape.leaf())
          .append(rows, entries, stored(buffer.gather(values, positions, count), count), count);
    }
    for (int i = 0; i < children.size(); i++) {
      FieldLayout layout = shape.children().get(i).layout();
      if (shape.kind() == Shape.Kind.STRUCT) {
        children
            .get(i)
            .write(
                unpacker.field(values, slots, children.size(), i, layout),
                slots,
                entries,
                rows,
                chunks);
      } else {
        Lists lists =
            unpacker.lists(
                shape.kind() == Shape.Kind.MAP ? halves.half(values, slots, i == 0) : values,
                slots,
                layout);
        children
            .get(i)
            .write(
                lists.elements(),
                lists.elementCount(),
                entries.into(lists, repetition + 1, elements),
                rows,
                chunks);
      }
    }
  }

  private Column stored(Column values, int count) {
    if (!inMillis) {
      return values;
    }
    long[] millis = buffer.values(count);
    for (int i = 0; i < count; i++) {
      millis[i] = Math.floorDiv(values.values[i], 1000L);
    }
    return Column.ofNumbers(Type.INT64, millis, null);
  }
}
