package dev.bellows.spark.expression;

import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.json.JsonPath;
import dev.bellows.kernel.json.JsonPaths;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.json.JsonTupleEvaluator;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Several values of one JSON document, as a struct that is read in one pass. */
public final class JsonTuples {
  private JsonTuples() {}

  /** Empty unless its names are constants. */
  public static Optional<Expression> structOf(JsonTuple tuple) {
    List<Expression> operands = Trees.children(tuple);
    List<Expression> names = operands.subList(1, operands.size());
    if (!operands.get(0).dataType().equals(DataTypes.StringType)
        || names.stream().anyMatch(name -> Literals.text(name).isEmpty())) {
      return Optional.empty();
    }
    Object[] texts = names.stream().map(name -> name.eval(InternalRow.empty())).toArray();
    Expression list =
        new Literal(new GenericArrayData(texts), DataTypes.createArrayType(DataTypes.StringType));
    return Optional.of(
        Trees.invoke(JsonTuples.class, "read", tuple.elementSchema(), operands.get(0), list));
  }

  /** For Spark's generated code. */
  @SuppressWarnings("unchecked")
  public static InternalRow read(UTF8String document, ArrayData names) {
    UTF8String[] texts =
        IntStream.range(0, names.numElements())
            .mapToObj(names::getUTF8String)
            .toArray(UTF8String[]::new);
    Option<String>[] constants =
        Stream.of(texts).map(text -> Option.apply(text.toString())).toArray(Option[]::new);
    return new JsonTupleEvaluator(constants).evaluate(document, texts).iterator().next();
  }

  static dev.bellows.kernel.expression.Expression translateTuple(
      StaticInvoke call, Translation to) {
    ArrayData names = Literals.value(call.arguments().last(), ArrayData.class).orElseThrow();
    List<JsonPath> paths =
        IntStream.range(0, names.numElements())
            .mapToObj(i -> JsonPath.ofName(names.getUTF8String(i).getBytes()))
            .toList();
    return to.total(call, readingStructs(paths), List.of(call.arguments().head()));
  }

  static dev.bellows.kernel.expression.Expression translateOne(GetJsonObject get, Translation to) {
    return to.total(
        get,
        pathOf(get).map(path -> reading(List.of(path), () -> (values, nulls, rows) -> values[0])),
        get.json());
  }

  /** Empty unless all of its fields are paths into one document. */
  static Optional<dev.bellows.kernel.expression.Expression> translateStruct(
      CreateNamedStruct struct, Translation to) {
    List<Expression> fields = Scala.list(struct.valExprs());
    List<JsonPath> paths = fields.stream().flatMap(field -> pathOf(field).stream()).toList();
    List<Expression> documents =
        fields.stream()
            .flatMap(field -> Trees.children(field).stream().limit(1))
            .distinct()
            .toList();
    if (paths.size() < fields.size() || documents.size() != 1) {
      return Optional.empty();
    }
    ColumnFunction function =
        reading(
            paths,
            () -> {
              Assembly structs = structs(paths.size());
              return (values, nulls, rows) -> structs.of(values, null, rows);
            });
    return Optional.of(to.total(struct, function, documents));
  }

  /**
   * Gives a rewrite in which the paths that these have into one document are fields of one struct.
   */
  static UnaryOperator<Expression> sharing(List<? extends Expression> expressions) {
    Map<Expression, List<Expression>> byDocument =
        expressions.stream()
            .flatMap(root -> Trees.collect(root, GetJsonObject.class).stream())
            .filter(get -> get.json() instanceof Attribute && pathOf(get).isPresent())
            .<Expression>map(get -> get)
            .distinct()
            .collect(Collectors.groupingBy(get -> get.children().head()));
    byDocument.values().removeIf(gets -> gets.size() < 2);
    return root ->
        byDocument.isEmpty()
            ? root
            : Trees.replace(
                root,
                part -> {
                  List<Expression> gets =
                      part instanceof GetJsonObject get
                          ? byDocument.getOrDefault(get.json(), List.of())
                          : List.of();
                  return gets.contains(part)
                      ? new GetStructField(Trees.struct(gets), gets.indexOf(part), Option.empty())
                      : null;
                });
  }

  private static Optional<JsonPath> pathOf(Expression node) {
    return node instanceof GetJsonObject get && Layout.canCompare(get.json().dataType())
        ? Literals.text(get.path()).flatMap(JsonPath::parse)
        : Optional.empty();
  }

  /** Makes one column of the paths' values. The nulls are the documents'. */
  private interface Assembly {
    Column of(Column[] values, boolean @Nullable [] nulls, int rows);
  }

  private static Assembly structs(int width) {
    Packer packer = new Packer(TooLargeException.MAX_BYTES);
    return (values, nulls, rows) ->
        packer.structs(values, Collections.nCopies(width, FieldLayout.BYTES), nulls, rows);
  }

  private static ColumnFunction readingStructs(List<JsonPath> paths) {
    return reading(paths, () -> structs(paths.size()));
  }

  private static ColumnFunction reading(List<JsonPath> paths, Functions.Maker<Assembly> maker) {
    return scope -> {
      JsonPaths reader = new JsonPaths(paths);
      Assembly assembly = maker.get();
      return (arguments, rows, leave) ->
          assembly.of(reader.read(arguments[0], rows, leave), arguments[0].nulls, rows);
    };
  }
}
