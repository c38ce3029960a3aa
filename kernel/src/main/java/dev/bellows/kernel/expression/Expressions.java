package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression.Call;
import dev.bellows.kernel.expression.Expression.Constant;
import dev.bellows.kernel.expression.Expression.Form;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expression.Special;
import dev.bellows.kernel.expression.Expression.Text;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds and inspects {@link Expression} trees. */
public final class Expressions {
  /** Keeps a kernel under the 8,000 bytes of bytecode past which HotSpot never compiles. */
  private static final int MAX_NODES = 160;

  private static final int POOL = -1;

  private Expressions() {}

  public static Expression constant(long word) {
    return new Constant(word, Type.INT64);
  }

  public static Expression call(RowFunction function, Type type, Expression... arguments) {
    return new Call(function, type, List.of(arguments));
  }

  public static Expression and(Expression left, Expression right) {
    return new Special(Form.AND, Type.INT32, List.of(left, right));
  }

  public static Expression or(Expression left, Expression right) {
    return new Special(Form.OR, Type.INT32, List.of(left, right));
  }

  public static Expression isNull(Expression value) {
    return new Special(Form.IS_NULL, Type.INT32, List.of(value));
  }

  public static Expression choose(Expression condition, Expression then, Expression otherwise) {
    return new Special(Form.IF, then.type(), List.of(condition, then, otherwise));
  }

  public static Expression coalesce(Expression first, Expression second) {
    return new Special(Form.COALESCE, first.type(), List.of(first, second));
  }

  public static boolean anyMatch(Expression node, Predicate<Expression> test) {
    if (test.test(node)) {
      return true;
    }
    for (Expression child : node.children()) {
      if (anyMatch(child, test)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a function in the tree may leave a row unfinished. */
  public static boolean isPartial(Expression root) {
    return anyMatch(root, node -> node instanceof Call call && call.function().partial());
  }

  public static Expression mapChildren(Expression node, UnaryOperator<Expression> change) {
    List<Expression> children = node.children().stream().map(change).toList();
    if (node instanceof Call call) {
      return new Call(call.function(), call.type(), children);
    }
    return node instanceof Special special
        ? new Special(special.form(), special.type(), children)
        : node;
  }

  /** Whether the tree is small enough, and a byte string result slices just one array. */
  public static boolean fitsKernel(Expression root) {
    return budgetAfter(root, MAX_NODES) >= 0 && sliced(root, new TreeSet<>()).size() <= 1;
  }

  /** The column whose bytes the result slices; null for numbers and for constant strings. */
  static @Nullable Input slicedInput(Expression root) {
    NavigableSet<Integer> sources = sliced(root, new TreeSet<>());
    return sources.isEmpty() || sources.last() == POOL
        ? null
        : new Input(sources.last(), Type.BYTES);
  }

  private static NavigableSet<Integer> sliced(Expression node, NavigableSet<Integer> sources) {
    if (node.type() != Type.BYTES) {
      return sources;
    }
    if (node instanceof Input input) {
      sources.add(input.ordinal());
    } else if (node instanceof Text) {
      sources.add(POOL);
    } else if (node instanceof Call call) {
      sliced(call.children().get(0), sources);
    } else {
      node.children().forEach(child -> sliced(child, sources));
    }
    return sources;
  }

  // Stops early, because shared subtrees can make a small graph a huge tree.
  private static int budgetAfter(Expression node, int budget) {
    int left = budget - 1;
    for (Expression child : node.children()) {
      if (left >= 0) {
        left = budgetAfter(child, left);
      }
    }
    return left;
  }
}
