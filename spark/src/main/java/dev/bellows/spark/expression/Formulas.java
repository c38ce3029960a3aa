package dev.bellows.spark.expression;

import dev.bellows.engine.compute.Formula;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compiles Catalyst expressions over some attributes. Subqueries must have their results. */
public final class Formulas {
  private static final Logger LOG = LoggerFactory.getLogger(Formulas.class);

  private Formulas() {}

  public static List<Formula> of(List<? extends Expression> expressions, List<Attribute> input) {
    List<Formula> formulas = new ArrayList<>();
    expressions.forEach(expression -> formulas.add(of(expression, input)));
    return formulas;
  }

  public static Formula of(Expression expression, List<Attribute> input) {
    Type type = Layout.typeOf(expression.dataType());
    if (Trees.withoutAlias(expression) instanceof Attribute attribute) {
      return Formula.column(ordinalOf(attribute, input), type);
    }
    List<Integer> inputs = new ArrayList<>();
    List<DataType> inputTypes = new ArrayList<>();
    Expression bound =
        Trees.replace(
            Trees.withoutAlias(expression), part -> bind(part, input, inputs, inputTypes));
    Translation translation = new Translation(inputs);
    var kernel = translation.kernelFor(bound);
    if (kernel == null && Settings.explain(SQLConf.get())) {
      LOG.warn("Spark evaluates {} for Bellows: {}", expression, translation.obstacle());
    }
    boolean pure = kernel != null && !translation.mayFail();
    return new Formula(type, inputs, kernel, new SparkExpression(bound, inputs, inputTypes), pure);
  }

  private static @Nullable Expression bind(
      Expression part, List<Attribute> input, List<Integer> inputs, List<DataType> inputTypes) {
    if (part instanceof ScalarSubquery subquery) {
      return subquery.toLiteral();
    }
    if (!(part instanceof Attribute attribute)) {
      return null;
    }
    int ordinal = ordinalOf(attribute, input);
    if (!inputs.contains(ordinal)) {
      inputs.add(ordinal);
      inputTypes.add(attribute.dataType());
    }
    boolean nullable = attribute.nullable() || input.get(ordinal).nullable();
    return new BoundReference(inputs.indexOf(ordinal), attribute.dataType(), nullable);
  }

  private static int ordinalOf(Attribute attribute, List<Attribute> input) {
    int ordinal = Trees.indexOf(input, attribute);
    if (ordinal < 0) {
      throw new IllegalStateException("Cannot find " + attribute + " in " + input);
    }
    return ordinal;
  }
}
