package dev.bellows.spark.expression;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.jspecify.annotations.Nullable;

/** Turns one bound Catalyst expression into a kernel, or finds why it cannot. */
final class Translation {
  private static final int MAX_STEPS = 400;
  private static final Map<Class<?>, Map<String, RowFunction>> FUNCTIONS =
      new ConcurrentHashMap<>();

  private final List<Integer> inputs;
  private @Nullable String obstacle;
  private boolean mayFail;
  private int steps;

  /** A bound reference to {@code i} reads the batch's column {@code inputs[i]}. */
  Translation(List<Integer> inputs) {
    this.inputs = inputs;
  }

  @Nullable Expression kernelFor(org.apache.spark.sql.catalyst.expressions.Expression root) {
    Expression kernel = of(root);
    if (obstacle == null && !Expressions.fitsKernel(kernel)) {
      obstacle = "it is too large for one kernel, or chooses between strings of several columns";
    }
    return obstacle == null ? kernel : null;
  }

  @Nullable String obstacle() {
    return obstacle;
  }

  /** Whether Spark might raise an error for a row that the kernel leaves unfinished. */
  boolean mayFail() {
    return mayFail;
  }

  Expression of(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    if (++steps > MAX_STEPS) {
      return decline(expression, "it is too large for one kernel");
    }
    if (expression instanceof BoundReference reference) {
      return new Expression.Input(inputs.get(reference.ordinal()), typeOf(reference));
    }
    Rules.Rule<Object> rule = Rules.ALL.find(expression.getClass());
    return rule == null
        ? decline(expression, expression.prettyName() + " has no kernel")
        : rule.translate(expression, this);
  }

  /** For an operand whose value is looked at, not just handed on. */
  Expression comparable(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    return Layout.canCompare(expression.dataType())
        ? of(expression)
        : decline(
            expression, "values of type " + expression.dataType().sql() + " are only carried");
  }

  /** Gives a placeholder, so that rules need not check each operand. */
  Expression decline(org.apache.spark.sql.catalyst.expressions.Expression expression, String why) {
    obstacle = obstacle == null ? why : obstacle;
    return new Expression.Null(typeOf(expression));
  }

  Expression declineTypes(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    List<String> types = Trees.children(expression).stream().map(c -> c.dataType().sql()).toList();
    return decline(expression, expression.prettyName() + " has no kernel for " + types);
  }

  Expression call(Class<?> owner, String name, Type type, Expression... arguments) {
    RowFunction function =
        FUNCTIONS
            .computeIfAbsent(owner, key -> new ConcurrentHashMap<>())
            .computeIfAbsent(name, key -> RowFunction.of(owner, name));
    mayFail |= function.partial();
    return Expressions.call(function, type, arguments);
  }

  Expression callOnChildren(
      Class<?> owner, String name, org.apache.spark.sql.catalyst.expressions.Expression parent) {
    Expression[] arguments =
        Trees.children(parent).stream().map(this::comparable).toArray(Expression[]::new);
    return call(owner, name, typeOf(parent), arguments);
  }

  /** For a step that may leave a row unfinished, but that Spark can always finish. */
  Expression infallibly(Supplier<Expression> step) {
    boolean before = mayFail;
    Expression result = step.get();
    mayFail = before;
    return result;
  }

  /** The same word, read as another type. */
  Expression retype(Expression value, Type type) {
    return value.type() == type ? value : call(Integers.class, "identity", type, value);
  }

  Expression not(Expression truth) {
    return call(Comparisons.class, "not", Type.INT32, truth);
  }

  Expression isZero(Expression word) {
    return call(Comparisons.class, "equal", Type.INT32, word, Expressions.constant(0));
  }

  static Type typeOf(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    return Layout.typeOf(expression.dataType());
  }
}
