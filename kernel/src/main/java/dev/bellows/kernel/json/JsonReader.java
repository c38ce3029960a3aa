package dev.bellows.kernel.json;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Strings;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.text.Numerals;
import dev.bellows.kernel.text.TextFunction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * SQL's from_json, a column at a time: each level cuts its texts into those of its members. A row
 * that is malformed, or that does not fit the shape exactly, is left to the host. For one thread.
 */
public final class JsonReader {
  private final JsonShape shape;
  private final JsonScanner scanner = new JsonScanner();
  private final List<JsonReader> children;
  private final byte[][] names;
  private final ColumnBuffer[] members;
  private final ColumnBuilder values;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final Packer packer = new Packer(TooLargeException.MAX_BYTES);
  private final TextFunction number;

  public JsonReader(JsonShape shape) {
    this.shape = shape;
    List<JsonShape> parts =
        shape instanceof JsonShape.Struct struct
            ? struct.fields()
            : shape instanceof JsonShape.Array array ? List.of(array.element()) : List.of();
    children = parts.stream().map(JsonReader::new).toList();
    names =
        (shape instanceof JsonShape.Struct struct ? struct.names() : List.<String>of())
            .stream().map(name -> name.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
    members = ColumnBuffer.array(names.length);
    values = new ColumnBuilder(shape instanceof JsonShape.Array ? Type.INT64 : shape.layout().type);
    number =
        shape.layout() == FieldLayout.DOUBLE
            ? Numerals.toDouble()
            : Numerals.toInteger(8 * shape.layout().elementSize());
  }

  /** Reads whole documents, as structs. */
  public Column readDocuments(Column documents, int rows, IntConsumer leave) {
    long[] texts = new long[rows];
    for (int row = 0; row < rows; row++) {
      int end = Slices.end(documents.slice(row));
      int start = scanner.start(documents.bytes, Slices.start(documents.slice(row)), end);
      if (!documents.isNull(row) && scanner.at(start) == '{') {
        texts[row] = Slices.of(start, end - start);
      } else if (!documents.isNull(row)) {
        leave.accept(row);
      }
    }
    return read(documents.bytes, texts, rows, leave);
  }

  /** A text of 0 is a value that is missing. */
  private Column read(byte[] bytes, long[] texts, int rows, IntConsumer leave) {
    boolean[] nulls = buffer.nulls(rows);
    for (int row = 0; row < rows; row++) {
      nulls[row] = texts[row] == 0 || bytes[Slices.start(texts[row])] == 'n';
    }
    values.clear();
    if (shape instanceof JsonShape.Scalar) {
      return scalars(bytes, texts, nulls, rows, leave);
    }
    return shape instanceof JsonShape.Struct
        ? structs(bytes, texts, nulls, rows, leave)
        : arrays(bytes, texts, nulls, rows, leave);
  }

  private Column scalars(byte[] bytes, long[] texts, boolean[] nulls, int rows, IntConsumer leave) {
    for (int row = 0; row < rows; row++) {
      if (nulls[row]) {
        values.appendNull();
      } else if (!appendScalar(bytes, Slices.start(texts[row]), Slices.end(texts[row]))) {
        values.appendNull();
        leave.accept(row);
      }
    }
    return values.view();
  }

  private boolean appendScalar(byte[] bytes, int start, int end) {
    scanner.start(bytes, start, end);
    if (shape.layout() == FieldLayout.BYTES) {
      return bytes[start] == '"' && scanner.appendString(start, end, values);
    } else if (shape.layout() != FieldLayout.BOOLEAN) {
      // The integer -0 is no negative double.
      return !(end - start == 2 && bytes[start] == '-' && bytes[start + 1] == '0')
          && number.append(bytes, start, end, values);
    } else if (bytes[start] == 't' || bytes[start] == 'f') {
      values.appendWord(bytes[start] == 't' ? 1 : 0);
      return true;
    }
    return false;
  }

  private Column structs(byte[] bytes, long[] texts, boolean[] nulls, int rows, IntConsumer leave) {
    long[][] found = new long[names.length][];
    for (int i = 0; i < found.length; i++) {
      found[i] = members[i].values(rows);
      Arrays.fill(found[i], 0, rows, 0);
    }
    for (int row = 0; row < rows; row++) {
      int current = row;
      if (!nulls[row]
          && !walk(bytes, texts[row], '{', (name, value) -> keep(found, current, name, value))) {
        leave.accept(row);
      }
    }
    Column[] fields = new Column[found.length];
    Arrays.setAll(fields, i -> children.get(i).read(bytes, found[i], rows, leave));
    return packer.structs(
        fields, children.stream().map(child -> child.shape.layout()).toList(), nulls, rows);
  }

  private int keep(long[][] found, int row, long name, int value) {
    int end = scanner.value(value);
    for (int i = 0; i < names.length && end != JsonScanner.ODD; i++) {
      if (Strings.equal(scanner.text, name, names[i], names[i].length)) {
        if (found[i][row] != 0) {
          return JsonScanner.ODD;
        }
        found[i][row] = Slices.of(value, end - value);
        break;
      }
    }
    return end;
  }

  private Column arrays(byte[] bytes, long[] texts, boolean[] nulls, int rows, IntConsumer leave) {
    int[] starts = buffer.positions(rows + 1);
    for (int row = 0; row < rows; row++) {
      if (!nulls[row] && !walk(bytes, texts[row], '[', (index, value) -> keepElement(value))) {
        leave.accept(row);
      }
      starts[row + 1] = values.rows();
    }
    Lists parts = new Lists(values.view(), starts, nulls, rows);
    int[] owners = parts.owners(new ColumnBuffer());
    JsonReader child = children.get(0);
    Column elements =
        child.read(
            bytes,
            parts.elements().values,
            parts.elementCount(),
            element -> leave.accept(owners[element]));
    return packer.arrays(parts.of(elements), child.shape.layout());
  }

  private int keepElement(int value) {
    int end = scanner.value(value);
    if (end != JsonScanner.ODD) {
      values.appendWord(Slices.of(value, end - value));
    }
    return end;
  }

  private boolean walk(byte[] bytes, long text, char opening, JsonScanner.Visitor visitor) {
    int start = scanner.start(bytes, Slices.start(text), Slices.end(text));
    int end = scanner.at(start) == opening ? scanner.members(start, visitor) : JsonScanner.ODD;
    return end != JsonScanner.ODD && scanner.space(end) == Slices.end(text);
  }
}
