package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression over batches on the CPU. For one thread; a result is valid until the next
 * call. Parts that read one dictionary column run once for each entry, and the rest of the
 * expression reads their results as further columns.
 */
public final class Evaluator {
  private final Expression expression;
  private final int width;
  private final List<DictionaryFunction> parts = new ArrayList<>();
  private final Expression rest;
  private @Nullable KernelRunner wholeRunner;
  private @Nullable KernelRunner restRunner;
  private boolean unfinished;

  public Evaluator(Expression expression) {
    this.expression = expression;
    width =
        inputs(expression, new ArrayList<>()).stream().mapToInt(Input::ordinal).max().orElse(0) + 1;
    rest = extractParts(expression);
  }

  /** Whether the last result has rows that hold {@link Expression#UNFINISHED}. */
  public boolean leftUnfinished() {
    return unfinished;
  }

  /** Reads only the columns that the expression names. */
  public Column evaluate(Column[] columns, int rows) {
    unfinished = false;
    if (expression instanceof Input input) {
      return columns[input.ordinal()];
    }
    Column result = anyDictionary(columns) ? evaluateInParts(columns, rows) : null;
    if (result != null) {
      return result;
    }
    if (wholeRunner == null) {
      wholeRunner = new KernelRunner(expression);
    }
    return run(wholeRunner, columns, rows);
  }

  private boolean anyDictionary(Column[] columns) {
    for (DictionaryFunction part : parts) {
      if (part.hasDictionary(columns)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Column evaluateInParts(Column[] columns, int rows) {
    Column[] extended = Arrays.copyOf(columns, width + parts.size());
    for (int i = 0; i < parts.size(); i++) {
      Column part = parts.get(i).evaluate(columns, rows);
      if (part == null) {
        return null;
      }
      extended[width + i] = part;
    }
    if (rest instanceof Input input) {
      return extended[input.ordinal()];
    }
    if (restRunner == null) {
      restRunner = new KernelRunner(rest);
    }
    return run(restRunner, extended, rows);
  }

  private Column run(KernelRunner runner, Column[] columns, int rows) {
    Column result = runner.run(columns, rows);
    unfinished = runner.leftUnfinished();
    return result;
  }

  @SuppressWarnings("ReferenceEquality")
  private Expression extractParts(Expression node) {
    if (node.children().isEmpty()) {
      return node;
    }
    List<Input> inputs = inputs(node, new ArrayList<>());
    // A string from within would make the rest slice another array than the whole does.
    boolean separable = node.type() != Type.BYTES || node == expression;
    if (separable && inputs.size() == 1 && inputs.get(0).type() == Type.BYTES) {
      parts.add(new DictionaryFunction(node, inputs.get(0).ordinal()));
      return new Input(width + parts.size() - 1, node.type());
    }
    return Expressions.mapChildren(node, this::extractParts);
  }

  private static List<Input> inputs(Expression node, List<Input> found) {
    if (node instanceof Input input && KernelProgram.indexOf(found, input) < 0) {
      found.add(input);
    }
    node.children().forEach(child -> inputs(child, found));
    return found;
  }
}
