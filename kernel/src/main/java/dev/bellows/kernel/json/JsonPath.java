package dev.bellows.kernel.json;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.Strings;
import dev.bellows.kernel.text.Numerals;
import dev.bellows.kernel.text.TextFunction;
import dev.bellows.kernel.text.Utf8;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL's get_json_object, for a path of names and indexes to a string, number or boolean. */
public final class JsonPath implements TextFunction {
  private static final Pattern STEP =
      Pattern.compile("\\.([\\w-]+)|\\['([\\w-][\\w .-]*)'\\]|\\[(\\d{1,9})\\]");

  /** A name, or if there is none an index. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Step(byte @Nullable [] name, int index) implements Serializable {}

  private final JsonScanner scanner = new JsonScanner();
  private final List<Step> steps;
  private final JsonScanner.Visitor[] visitors;
  private final TextFunction toDouble = Numerals.toDouble();
  private final ColumnBuilder number = new ColumnBuilder(Type.FLOAT64);
  private int foundStart;
  private int foundEnd;

  public JsonPath(List<Step> steps) {
    this.steps = steps;
    visitors = new JsonScanner.Visitor[steps.size()];
    Arrays.setAll(visitors, level -> (name, value) -> visit(level, name, value));
  }

  /** Empty for a path with no steps, or with any of another kind. */
  public static Optional<List<Step>> parse(String path) {
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    int at = 1;
    for (; at < path.length() && step.region(at, path.length()).lookingAt(); at = step.end()) {
      String name = step.group(1) != null ? step.group(1) : step.group(2);
      steps.add(
          name == null
              ? new Step(null, Integer.parseInt(step.group(3)))
              : new Step(name.getBytes(StandardCharsets.UTF_8), 0));
    }
    return path.startsWith("$") && at > 1 && at == path.length()
        ? Optional.of(steps)
        : Optional.empty();
  }

  @Override
  public boolean append(byte[] text, int start, int end, ColumnBuilder result) {
    foundStart = -1;
    if (follow(0, scanner.start(text, start, end)) == JsonScanner.ODD) {
      return false;
    } else if (foundStart < 0) {
      result.appendNull();
      return true;
    } else if (text[foundStart] == '"') {
      return scanner.appendString(foundStart, foundEnd, result);
    } else if (scanner.printsAsItIs(foundStart, foundEnd)) {
      result.appendBytes(text, foundStart, foundEnd - foundStart);
      return true;
    }
    return appendFraction(text, result);
  }

  /** Spark prints the double that it read. */
  private boolean appendFraction(byte[] text, ColumnBuilder result) {
    number.clear();
    if (Utf8.indexOf(text, foundStart, foundEnd, (byte) '.') == foundEnd
        || !toDouble.append(text, foundStart, foundEnd, number)) {
      return false;
    }
    result.appendBytes(
        Double.toString(Double.longBitsToDouble(number.view().values[0]))
            .getBytes(StandardCharsets.UTF_8));
    return true;
  }

  private int follow(int level, int value) {
    if (level == steps.size()) {
      foundStart = value;
      foundEnd = scanner.value(value);
      return foundEnd;
    }
    boolean fits = scanner.at(value) == (steps.get(level).name == null ? '[' : '{');
    return fits ? scanner.members(value, visitors[level]) : scanner.value(value);
  }

  /** Of members with one name, the first that leads to a value counts. */
  private int visit(int level, long nameOrIndex, int value) {
    byte[] name = steps.get(level).name;
    boolean matches =
        name == null
            ? nameOrIndex == steps.get(level).index
            : Strings.equal(scanner.text, nameOrIndex, name, name.length)
                && scanner.at(value) != 'n';
    return matches && foundStart < 0 ? follow(level + 1, value) : scanner.value(value);
  }
}
