package dev.bellows.spark.expression;

import dev.bellows.bridge.BellowsCall;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.term.Terms;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.learn.transform.MllibFunctions;
import dev.bellows.spark.row.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.GetTimestamp;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpExtract;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.expressions.url.ParseUrlEvaluator;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compiles Catalyst expressions over some attributes. Subqueries must have their results. */
public final class Formulas {
  private static final Logger LOG = LoggerFactory.getLogger(Formulas.class);

  /** Larger expressions are Spark's, which splits its code to suit. */
  private static final int MAX_NODES = 2000;

  private static final List<String> SPARKS_PACKAGES =
      List.of(
          "org.apache.spark.sql.catalyst.",
          "org.apache.spark.sql.execution.",
          "org.apache.spark.unsafe.");

  private final List<Attribute> input;
  private final Map<Long, Integer> ordinals = new HashMap<>();
  private final Translation narrow = new Translation(false);
  private final Translation wide = new Translation(true);

  private Formulas(List<Attribute> input) {
    this.input = input;
    for (int i = 0; i < input.size(); i++) {
      ordinals.putIfAbsent(input.get(i).exprId().id(), i);
    }
  }

  /** What they have in common is evaluated once, if they are evaluated together. */
  public static List<Formula> of(List<? extends Expression> expressions, List<Attribute> input) {
    Formulas compiler = new Formulas(input);
    UnaryOperator<Expression> sharing = JsonTuples.sharing(expressions);
    return expressions.stream().map(one -> compiler.compile(sharing.apply(one))).toList();
  }

  public static Formula of(Expression expression, List<Attribute> input) {
    return new Formulas(input).compile(expression);
  }

  /** Whether it is so slow in Spark that turning rows into columns pays for its sake alone. */
  public static boolean isSlowInSpark(Expression node) {
    return node instanceof BellowsCall
        || MllibFunctions.twinOf(node).isPresent()
        || node instanceof RLike
        || node instanceof RegExpExtract
        || node instanceof RegExpReplace
        || node instanceof GetJsonObject
        || node instanceof JsonToStructs
        || node instanceof GetTimestamp
        || node instanceof DateFormatClass
        || (node instanceof Invoke call
            && Literals.value(call.targetObject(), ParseUrlEvaluator.class).isPresent());
  }

  private Formula compile(Expression expression) {
    Type type = Layout.typeOf(expression.dataType());
    if (Trees.withoutAlias(expression) instanceof Attribute attribute) {
      return Formula.column(ordinalOf(attribute), type);
    }
    Expression bound =
        MllibFunctions.withoutPretence(Trees.replace(Trees.withoutAlias(expression), this::bind));
    List<Integer> inputs =
        Trees.collect(bound, BoundReference.class).stream()
            .map(BoundReference::ordinal)
            .distinct()
            .toList();
    SparkExpression host = new SparkExpression(bound);
    List<Expression> nodes = Trees.collect(bound, Expression.class);
    if (nodes.size() > MAX_NODES
        || !bound.deterministic()
        || !nodes.stream().allMatch(Formulas::isBuiltIn)) {
      explain(expression, "it is very large, not deterministic, or the user's own code");
      return new Formula(type, inputs, null, host, false);
    }
    Translation.Result first = narrow.translate(bound);
    var kernel = Terms.isKernel(first.tree()) ? first.tree() : null;
    boolean mayBeWide = nodes.stream().anyMatch(WideRules::concerns);
    if (kernel != null && !mayBeWide) {
      return new Formula(type, inputs, kernel, host, !first.mayFail());
    }
    Translation translation = mayBeWide ? wide : narrow;
    Translation.Result result = translation.translate(bound);
    if (kernel == null) {
      result.obstacles().forEach(obstacle -> explain(expression, obstacle));
    }
    return new Formula(
        type, inputs, kernel, translation.termOf(result.tree()), host, !first.mayFail());
  }

  /** Other code may have effects, so it must see just the rows that it would under Spark. */
  private static boolean isBuiltIn(Expression node) {
    if (node instanceof StaticInvoke call) {
      // Encryption passes for deterministic, yet each row must get a random vector of its own.
      return (isSparks(call.staticObject()) && !call.functionName().equals("aesEncrypt"))
          || Set.of(OrderBytes.class, BufferRows.class, JsonTuples.class)
              .contains(call.staticObject());
    } else if (node instanceof ScalaUDF) {
      return MllibFunctions.twinOf(node).isPresent();
    } else if (node instanceof Invoke call) {
      return call.targetObject() instanceof Literal target
          && target.value() != null
          && isSparks(target.value().getClass());
    }
    return (isSparks(node.getClass()) || node instanceof BellowsCall)
        && !(node instanceof UserDefinedExpression || node instanceof NonSQLExpression);
  }

  private static boolean isSparks(Class<?> type) {
    return SPARKS_PACKAGES.stream().anyMatch(type.getName()::startsWith);
  }

  private static void explain(Expression expression, String reason) {
    if (Settings.explain(SQLConf.get())) {
      LOG.warn("Spark evaluates {}, or a part of it, for Bellows: {}", expression, reason);
    }
  }

  private @Nullable Expression bind(Expression part) {
    if (part instanceof ScalarSubquery subquery) {
      return subquery.toLiteral();
    }
    if (!(part instanceof Attribute attribute)) {
      return null;
    }
    int ordinal = ordinalOf(attribute);
    return new BoundReference(
        ordinal, attribute.dataType(), attribute.nullable() || input.get(ordinal).nullable());
  }

  private int ordinalOf(Attribute attribute) {
    Integer ordinal = ordinals.get(attribute.exprId().id());
    if (ordinal == null) {
      throw new IllegalStateException("Cannot find " + attribute + " in " + input);
    }
    return ordinal;
  }
}
