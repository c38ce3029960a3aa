package dev.bellows.kernel.json;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Follows paths into each document, for get_json_object and json_tuple. For one thread. */
public final class JsonPaths {
  private final JsonTape tape = new JsonTape();
  private final JsonPrinter printer = new JsonPrinter(tape);
  private final JsonPath.Step[][] paths;
  private final ColumnBuilder[] results;

  public JsonPaths(List<JsonPath> paths) {
    this.paths =
        paths.stream()
            .map(path -> path.steps().toArray(JsonPath.Step[]::new))
            .toArray(JsonPath.Step[][]::new);
    results =
        paths.stream().map(path -> new ColumnBuilder(Type.BYTES)).toArray(ColumnBuilder[]::new);
  }

  /** A column for each path, valid until the next call. */
  public Column[] read(Column documents, int rows, IntConsumer leave) {
    Stream.of(results).forEach(ColumnBuilder::clear);
    long bytes = 0;
    for (int row = 0; row < rows; row++) {
      tape.clear(documents.bytes);
      int root = documents.isNull(row) ? JsonTape.ABSENT : tape.read(documents.slice(row));
      for (int i = 0; i < paths.length; i++) {
        int value = follow(root, paths[i]);
        if (value < 0 || !printer.append(value, results[i])) {
          results[i].appendNull();
          if (value >= 0 || value == JsonTape.ODD) {
            leave.accept(row);
          }
        }
        bytes += value < 0 ? 0 : tape.ends[value] - tape.starts[value];
      }
      if (bytes > TooLargeException.MAX_BYTES) {
        throw new TooLargeException();
      }
    }
    return Stream.of(results).map(ColumnBuilder::view).toArray(Column[]::new);
  }

  private int follow(int root, JsonPath.Step[] steps) {
    int value = root;
    for (int i = 0; i < steps.length && value >= 0; i++) {
      JsonName name = steps[i].name();
      if (tape.kindOf(value) != (name == null ? '[' : '{')) {
        return JsonTape.ABSENT;
      }
      value = name == null ? tape.element(value, steps[i].index()) : tape.member(value, name);
    }
    return value;
  }
}
