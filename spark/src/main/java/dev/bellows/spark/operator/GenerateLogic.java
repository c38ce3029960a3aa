package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.GenerateOperator;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.expression.JsonTuples;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateArray$;
import org.apache.spark.sql.catalyst.expressions.ExplodeBase;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/**
 * Explodes arrays and maps, and inlines arrays of structs, as which other generators are written.
 */
public final class GenerateLogic extends OperatorLogic<GenerateExec> {
  private static final long serialVersionUID = 1;

  public GenerateLogic(GenerateExec stock) {
    super("Generate", stock);
  }

  public static Optional<String> obstacle(GenerateExec plan) {
    Expression generator = (Expression) plan.generator();
    boolean known =
        generator instanceof ExplodeBase
            || generator instanceof Inline
            || generator instanceof Stack
            || (generator instanceof JsonTuple tuple && JsonTuples.structOf(tuple).isPresent());
    return known
            && generator.deterministic()
            && plan.generatorOutput().forall(column -> Layout.canNest(column.dataType()))
        ? Optional.empty()
        : Optional.of("the generator " + generator.prettyName() + " is not ours for these values");
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, GenerateExec plan, int[] wanted) {
    List<Attribute> outputs = Trees.pick(Trees.output(node), wanted);
    List<Attribute> repeated = Scala.list(plan.requiredChildOutput());
    List<Attribute> generated =
        new ArrayList<>(Trees.pick(repeated, Inputs.referenced(repeated, outputs)));
    List<Expression> arrays = arraysOf(collectionOf((Expression) plan.generator()));
    List<Expression> inputs = Stream.concat(generated.stream(), arrays.stream()).toList();

    List<Expression> values =
        new ArrayList<>(List.of(Trees.newAttribute("position", DataTypes.IntegerType)));
    arrays.forEach(
        array ->
            values.add(
                Trees.newAttribute("element", ((ArrayType) array.dataType()).elementType())));
    values.forEach(value -> generated.add((Attribute) value));
    List<FieldLayout> layouts =
        values.stream().skip(1).map(value -> Layout.of(value.dataType())).toList();
    List<Attribute> names = Scala.list(plan.generatorOutput());
    List<Expression> results = resultsOf(plan, values);
    List<Formula> formulas =
        Formulas.of(
            outputs.stream().map(output -> Trees.substitute(output, names, results)).toList(),
            generated);

    boolean outer = plan.outer();
    return Pipeline.map(
        Computation.over(node, node.children().head()).project(inputs),
        (rows, scope) ->
            new ProjectOperator(new GenerateOperator(rows, layouts, outer), formulas, scope));
  }

  private static Expression collectionOf(Expression generator) {
    if (generator instanceof JsonTuple tuple) {
      return CreateArray$.MODULE$.apply(
          Scala.seq(List.of(JsonTuples.structOf(tuple).orElseThrow())));
    }
    return generator instanceof Stack stack
        ? CreateArray$.MODULE$.apply(Scala.seq(rowsOf(stack)))
        : generator.children().head();
  }

  /** Nulls fill up what its values leave. */
  private static List<Expression> rowsOf(Stack stack) {
    Iterator<Expression> values = Trees.children(stack).iterator();
    int count = (Integer) values.next().eval(InternalRow.empty());
    List<StructField> fields = List.of(stack.elementSchema().fields());
    return Stream.generate(
            () ->
                Trees.struct(
                    fields.stream()
                        .map(
                            field ->
                                values.hasNext()
                                    ? values.next()
                                    : new Literal(null, field.dataType()))
                        .toList()))
        .limit(count)
        .toList();
  }

  private static List<Expression> arraysOf(Expression collection) {
    return collection.dataType() instanceof MapType
        ? List.of(new MapKeys(collection), new MapValues(collection))
        : List.of(collection);
  }

  /** The values are the position, and each array's element. */
  private static List<Expression> resultsOf(GenerateExec plan, List<Expression> values) {
    if (plan.generator() instanceof ExplodeBase explode) {
      return values.subList(explode.position() ? 0 : 1, values.size());
    }
    return IntStream.range(0, plan.generatorOutput().size())
        .<Expression>mapToObj(i -> new GetStructField(values.get(1), i, Option.empty()))
        .toList();
  }
}
