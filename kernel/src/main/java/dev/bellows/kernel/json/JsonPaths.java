package dev.bellows.kernel.json;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.Strings;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Follows several paths in one pass over each document, for get_json_object and json_tuple. A
 * document that repeats a name on a path is left to the host, as those two then differ. For one
 * thread.
 */
public final class JsonPaths {
  private final JsonScanner scanner = new JsonScanner();
  private final JsonPrinter printer = new JsonPrinter(scanner);
  private final Fork root = new Fork(new JsonPath.Step(null, 0));
  private final Fork[] ends;
  private final ColumnBuilder[] results;

  /** Counts the documents, so that forks need no clearing. */
  private long document;

  public JsonPaths(List<JsonPath> paths) {
    ends = new Fork[paths.size()];
    results = new ColumnBuilder[paths.size()];
    for (int i = 0; i < ends.length; i++) {
      ends[i] = root;
      for (JsonPath.Step step : paths.get(i).steps()) {
        ends[i] = ends[i].branch(step);
      }
      results[i] = new ColumnBuilder(Type.BYTES);
    }
  }

  /** A column for each path, valid until the next call. */
  public Column[] read(Column documents, int rows, IntConsumer leave) {
    Stream.of(results).forEach(ColumnBuilder::clear);
    long bytes = 0;
    for (int row = 0; row < rows; row++) {
      boolean read = documents.isNull(row) ? forget() : walk(documents.bytes, documents.slice(row));
      for (int i = 0; i < ends.length; i++) {
        boolean found = read && ends[i].foundIn == document;
        if (!found || !printer.append(ends[i].start, ends[i].end, results[i])) {
          read &= !found;
          results[i].appendNull();
        }
        bytes += found ? ends[i].end - ends[i].start : 0;
      }
      if (bytes > TooLargeException.MAX_BYTES) {
        throw new TooLargeException();
      } else if (!read) {
        leave.accept(row);
      }
    }
    return Stream.of(results).map(ColumnBuilder::view).toArray(Column[]::new);
  }

  /** A document that is cut short has no values. */
  private boolean walk(byte[] text, long slice) {
    forget();
    int start = scanner.start(text, Slices.start(slice), Slices.end(slice));
    boolean opens = scanner.at(start) == '{' || scanner.at(start) == '[';
    return root.follow(start) != JsonScanner.ODD || (opens && scanner.ranOut() && forget());
  }

  /** Always true, for a caller to return. */
  private boolean forget() {
    document++;
    return true;
  }

  /** A step that some paths share, and where its value was last found. */
  private final class Fork implements JsonScanner.Visitor {
    private final JsonPath.Step step;
    private Fork[] branches = {};
    private boolean inArray;
    private long foundIn;
    private int start;
    private int end;

    Fork(JsonPath.Step step) {
      this.step = step;
    }

    Fork branch(JsonPath.Step next) {
      for (Fork known : branches) {
        if (known.step.index() == next.index() && Arrays.equals(known.step.name(), next.name())) {
          return known;
        }
      }
      branches = Arrays.copyOf(branches, branches.length + 1);
      branches[branches.length - 1] = new Fork(next);
      return branches[branches.length - 1];
    }

    int follow(int value) {
      if (foundIn == document) {
        return JsonScanner.ODD;
      }
      byte first = scanner.at(value);
      inArray = first == '[';
      foundIn = document;
      start = value;
      end =
          branches.length > 0 && (inArray || first == '{')
              ? scanner.members(value, this)
              : scanner.value(value);
      return end;
    }

    @Override
    public int visit(long nameOrIndex, int value) {
      for (Fork branch : branches) {
        byte[] name = branch.step.name();
        boolean matches =
            name == null
                ? inArray && nameOrIndex == branch.step.index()
                : !inArray
                    && Strings.equal(scanner.text, nameOrIndex, name, name.length)
                    && scanner.at(value) != 'n';
        if (matches) {
          return branch.follow(value);
        }
      }
      return scanner.value(value);
    }
  }
}
