package dev.bellows.spark.expression;

import dev.bellows.engine.term.Call;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.engine.term.Term;
import dev.bellows.engine.term.Terms;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.types.StringType;

/**
 * Turns bound Catalyst expressions into trees of kernel expressions, with terms among their inputs.
 */
final class Translation {
  private static final Map<Class<?>, Map<String, RowFunction>> FUNCTIONS =
      new ConcurrentHashMap<>();

  /**
   * One expression's translation.
   *
   * @param mayFail whether Spark might raise an error for a row that it leaves
   * @param obstacles why Spark evaluates some of its parts
   */
  record Result(Expression tree, boolean mayFail, List<String> obstacles) {}

  private final boolean wide;
  private final Terms terms;
  private final Map<org.apache.spark.sql.catalyst.expressions.Expression, Result> known =
      new HashMap<>();

  // Of the node that a rule is translating.
  private List<String> obstacles = new ArrayList<>();
  private boolean declined;
  private boolean mayFail;

  /** A wide one keeps decimals that may not fit a word out of kernels. */
  Translation(boolean wide) {
    this.wide = wide;
    terms = new Terms(wide);
  }

  Result translate(org.apache.spark.sql.catalyst.expressions.Expression node) {
    if (node instanceof BoundReference reference) {
      return new Result(new Expression.Input(reference.ordinal(), typeOf(node)), false, List.of());
    }
    Result result = known.get(node);
    if (result == null) {
      List<String> outerObstacles = obstacles;
      boolean outerMayFail = mayFail;
      boolean outerDeclined = declined;
      result = applyRule(node);
      known.put(node, result);
      mayFail = outerMayFail;
      obstacles = outerObstacles;
      declined = outerDeclined;
    }
    return result;
  }

  private Result applyRule(org.apache.spark.sql.catalyst.expressions.Expression node) {
    obstacles = new ArrayList<>();
    declined = false;
    mayFail = false;
    Rules.Rule<Object> rule =
        wide && WideRules.concerns(node) ? Rules.WIDE.find(node.getClass()) : null;
    rule = rule == null ? Rules.ALL.find(node.getClass()) : rule;
    Expression tree =
        rule == null
            ? decline(node, node.prettyName() + " has no kernel")
            : rule.translate(node, this);
    if (declined) {
      tree = partial(node, Functions.none(typeOf(node)), HostCalls.operandsOf(node));
    }
    return new Result(tree, mayFail, obstacles.stream().distinct().toList());
  }

  Term termOf(Expression tree) {
    return terms.termOf(tree);
  }

  Expression of(org.apache.spark.sql.catalyst.expressions.Expression operand) {
    if (!Layout.canCarry(operand.dataType())) {
      return decline(operand, "an operand is an object");
    }
    Result result = translate(operand);
    mayFail |= result.mayFail;
    obstacles.addAll(result.obstacles);
    return result.tree;
  }

  /** For an expression over other rows than this one's. */
  Term separately(org.apache.spark.sql.catalyst.expressions.Expression root) {
    Translation other = new Translation(wide);
    Result result = other.translate(root);
    mayFail |= result.mayFail;
    obstacles.addAll(result.obstacles);
    return other.termOf(result.tree);
  }

  /** For an operand whose value is looked at, not just handed on. */
  Expression comparable(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    return Layout.canCompare(expression.dataType())
        ? of(expression)
        : decline(
            expression, "values of type " + expression.dataType().sql() + " are only carried");
  }

  /**
   * Leaves the rule's node to Spark. Gives a placeholder, so that rules need not check each
   * operand.
   */
  Expression decline(org.apache.spark.sql.catalyst.expressions.Expression expression, String why) {
    declined = true;
    obstacles.add(why);
    return new Expression.Null(typeOf(expression));
  }

  /**
   * The node is this function of these of its operands, and never fails. Spark does the rows left.
   */
  Expression total(
      org.apache.spark.sql.catalyst.expressions.Expression node,
      ColumnFunction function,
      List<org.apache.spark.sql.catalyst.expressions.Expression> operands) {
    List<Term> arguments = operands.stream().map(operand -> termOf(of(operand))).toList();
    SparkExpression host = new SparkExpression(HostCalls.over(node, operands, 0));
    return terms.add(new Call(typeOf(node), function, arguments, host), typeOf(node));
  }

  /** The same, for a node that may fail. */
  Expression partial(
      org.apache.spark.sql.catalyst.expressions.Expression node,
      ColumnFunction function,
      List<org.apache.spark.sql.catalyst.expressions.Expression> operands) {
    mayFail = true;
    return total(node, function, operands);
  }

  /** For a function of a node's one variable operand, which exists only for some constants. */
  Expression total(
      org.apache.spark.sql.catalyst.expressions.Expression node,
      Optional<ColumnFunction> function,
      org.apache.spark.sql.catalyst.expressions.Expression operand) {
    boolean plain =
        node.children()
            .forall(
                child ->
                    !(child.dataType() instanceof StringType)
                        || Layout.canCompare(child.dataType()));
    return function.isPresent() && plain
        ? total(node, function.get(), List.of(operand))
        : decline(node, node.prettyName() + " has no kernel for these operands");
  }

  Expression partial(
      org.apache.spark.sql.catalyst.expressions.Expression node,
      Optional<ColumnFunction> function,
      org.apache.spark.sql.catalyst.expressions.Expression operand) {
    mayFail = true;
    return total(node, function, operand);
  }

  /** A part of a node's work. For a row that it leaves, Spark evaluates the whole expression. */
  Expression step(Type type, ColumnFunction function, Expression... arguments) {
    return terms.add(
        new Call(type, function, Arrays.stream(arguments).map(this::termOf).toList(), null), type);
  }

  void noteMayFail() {
    mayFail = true;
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
