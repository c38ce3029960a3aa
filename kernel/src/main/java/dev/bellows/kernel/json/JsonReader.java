package dev.bellows.kernel.json;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.text.Numerals;
import dev.bellows.kernel.text.TextFunction;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * SQL's from_json, a column at a time. A row that is malformed, or that does not fit the shape
 * exactly, is left to the host. For one thread.
 */
public final class JsonReader {

  private final JsonShape shape;
  private final JsonTape tape;
  private final JsonPrinter printer;
  private final List<JsonReader> children;
  private final List<JsonName> names;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final ColumnBuffer parts = new ColumnBuffer();
  private final ColumnBuffer roots = new ColumnBuffer();
  private final ColumnBuilder scalars;
  private final Packer packer = new Packer(TooLargeException.MAX_BYTES);
  private final TextFunction number;

  public JsonReader(JsonShape shape) {
    this(shape, new JsonTape());
  }

  private JsonReader(JsonShape shape, JsonTape tape) {
    this.shape = shape;
    this.tape = tape;
    printer = new JsonPrinter(tape);
    List<JsonShape> shapes =
        shape instanceof JsonShape.Struct struct
            ? struct.fields()
            : shape instanceof JsonShape.Array array ? List.of(array.element()) : List.of();
    children = shapes.stream().map(part -> new JsonReader(part, tape)).toList();
    names =
        shape instanceof JsonShape.Struct struct
            ? struct.names().stream().map(JsonName::of).toList()
            : List.of();
    scalars = new ColumnBuilder(shape.layout().type);
    number =
        shape.layout() == FieldLayout.DOUBLE
            ? Numerals.toDouble()
            : Numerals.toInteger(8 * shape.layout().elementSize());
  }

  /** Reads whole documents, as structs. */
  public Column readDocuments(Column documents, int rows, IntConsumer leave) {
    tape.clear(documents.bytes);
    int[] values = roots.positions(rows);
    for (int row = 0; row < rows; row++) {
      int root = documents.isNull(row) ? JsonTape.ABSENT : tape.read(documents.slice(row));
      boolean fine = root == JsonTape.ABSENT || (root >= 0 && tape.isAtEnd());
      values[row] = fine ? root : JsonTape.ODD;
    }
    return read(values, rows, leave);
  }

  private Column read(int[] values, int rows, IntConsumer leave) {
    if (shape instanceof JsonShape.Scalar) {
      return scalars(values, rows, leave);
    }
    boolean[] nulls = buffer.nulls(rows);
    char opener = shape instanceof JsonShape.Struct ? '{' : '[';
    for (int row = 0; row < rows; row++) {
      boolean fits = values[row] >= 0 && tape.kindOf(values[row]) == opener;
      if (!fits && values[row] != JsonTape.ABSENT) {
        leave.accept(row);
        values[row] = JsonTape.ABSENT;
      }
      nulls[row] = !fits;
    }
    return shape instanceof JsonShape.Struct
        ? structs(values, nulls, rows, leave)
        : arrays(values, nulls, rows, leave);
  }

  private Column scalars(int[] values, int rows, IntConsumer leave) {
    scalars.clear();
    for (int row = 0; row < rows; row++) {
      if (values[row] < 0 || !appendScalar(values[row])) {
        scalars.appendNull();
        if (values[row] != JsonTape.ABSENT) {
          leave.accept(row);
        }
      }
    }
    return scalars.view();
  }

  private boolean appendScalar(int value) {
    byte first = tape.kindOf(value);
    int start = tape.starts[value];
    int end = tape.ends[value];
    if (shape.layout() == FieldLayout.BYTES) {
      return first == '"' && printer.appendString(value, scalars);
    } else if (shape.layout() != FieldLayout.BOOLEAN) {
      // The integer -0 is no negative double.
      return !(end - start == 2 && first == '-' && tape.text[start + 1] == '0')
          && number.append(tape.text, start, end, scalars);
    } else if (first == 't' || first == 'f') {
      scalars.appendWord(first == 't' ? 1 : 0);
      return true;
    }
    return false;
  }

  private Column structs(int[] objects, boolean[] nulls, int rows, IntConsumer leave) {
    Column[] fields = new Column[names.size()];
    int[] members = parts.positions(rows);
    for (int i = 0; i < fields.length; i++) {
      findMembers(objects, rows, names.get(i), members);
      fields[i] = children.get(i).read(members, rows, leave);
    }
    return packer.structs(
        fields, children.stream().map(child -> child.shape.layout()).toList(), nulls, rows);
  }

  private void findMembers(int[] objects, int rows, JsonName name, int[] members) {
    for (int row = 0; row < rows; row++) {
      members[row] = objects[row] < 0 ? JsonTape.ABSENT : tape.member(objects[row], name);
    }
  }

  private Column arrays(int[] arrays, boolean[] nulls, int rows, IntConsumer leave) {
    int[] starts = buffer.positions(rows + 1);
    int[] elements = parts.positions(tape.starts.length);
    int[] owners = roots.positions(tape.starts.length);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      for (int element = arrays[row] + 1;
          !nulls[row] && element < tape.nexts[arrays[row]];
          element = tape.nexts[element]) {
        owners[count] = row;
        elements[count++] = tape.kindOf(element) == 'n' ? JsonTape.ABSENT : element;
      }
      starts[row + 1] = count;
    }
    JsonReader child = children.get(0);
    Column values = child.read(elements, count, element -> leave.accept(owners[element]));
    return packer.arrays(new Lists(values, starts, nulls, rows), child.shape.layout());
  }
}
