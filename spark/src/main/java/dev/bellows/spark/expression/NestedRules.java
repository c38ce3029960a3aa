package dev.bellows.spark.expression;

import dev.bellows.engine.term.Call;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Lambda;
import dev.bellows.engine.term.NestedFunctions;
import dev.bellows.engine.term.Term;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.MapType;

/** Structs, arrays and maps. */
final class NestedRules {
  private NestedRules() {}

  static void register(Rules rules) {
    rules.add(GetStructField.class, NestedRules::field);
    rules.add(GetArrayStructFields.class, NestedRules::fields);
    rules.add(
        CreateNamedStruct.class,
        (struct, to) -> JsonTuples.translateStruct(struct, to).orElseGet(() -> struct(struct, to)));
    rules.add(StaticInvoke.class, NestedRules::invoke);
    rules.add(CreateArray.class, NestedRules::array);
    rules.add(MapKeys.class, (keys, to) -> half(keys, keys.child(), true, to));
    rules.add(MapValues.class, (values, to) -> half(values, values.child(), false, to));
    rules.add(Size.class, NestedRules::size);
    rules.add(GetArrayItem.class, NestedRules::item);
    rules.add(ElementAt.class, NestedRules::elementAt);
    rules.add(GetMapValue.class, (get, to) -> lookUp(get, get.child(), get.key(), to));
    rules.add(ArrayContains.class, NestedRules::contains);
  }

  private static Expression invoke(StaticInvoke call, Translation to) {
    if (call.staticObject() == BufferRows.class) {
      return to.of(call.arguments().head());
    }
    return call.staticObject() == JsonTuples.class
        ? JsonTuples.translateTuple(call, to)
        : TextRules.invoke(call, to);
  }

  private static Expression field(GetStructField get, Translation to) {
    int width = get.childSchema().size();
    return to.total(
        get,
        NestedFunctions.field(width, get.ordinal(), Layout.of(get.dataType())),
        List.of(get.child()));
  }

  private static Expression fields(GetArrayStructFields get, Translation to) {
    DataType type = get.field().dataType();
    if (!Layout.canNest(type)) {
      return to.declineTypes(get);
    }
    FieldLayout layout = Layout.of(type);
    Term body =
        new Call(
            layout.type,
            NestedFunctions.field(get.numFields(), get.ordinal(), layout),
            List.of(new Term.Read(0)),
            null);
    return to.total(
        get,
        new Lambda(Lambda.Kind.TRANSFORM, FieldLayout.BYTES, body, layout),
        List.of(get.child()));
  }

  private static Expression struct(CreateNamedStruct struct, Translation to) {
    List<org.apache.spark.sql.catalyst.expressions.Expression> values =
        Scala.list(struct.valExprs());
    List<DataType> types = Layout.dataTypes(values);
    return !types.isEmpty() && types.stream().allMatch(Layout::canNest)
        ? to.total(struct, NestedFunctions.struct(types.stream().map(Layout::of).toList()), values)
        : to.declineTypes(struct);
  }

  private static Expression array(CreateArray array, Translation to) {
    return Layout.canNest(elementOf(array)) && array.children().nonEmpty()
        ? to.total(array, NestedFunctions.array(Layout.of(elementOf(array))), Trees.children(array))
        : to.declineTypes(array);
  }

  private static Expression half(
      org.apache.spark.sql.catalyst.expressions.Expression node,
      org.apache.spark.sql.catalyst.expressions.Expression map,
      boolean keys,
      Translation to) {
    return to.total(node, NestedFunctions.half(keys), List.of(map));
  }

  private static Expression size(Size size, Translation to) {
    org.apache.spark.sql.catalyst.expressions.Expression counted =
        size.child().dataType() instanceof MapType ? new MapKeys(size.child()) : size.child();
    Expression count = to.step(Type.INT32, NestedFunctions.size(), to.of(counted));
    return size.legacySizeOfNull()
        ? Expressions.coalesce(count, new Expression.Constant(-1, Type.INT32))
        : count;
  }

  private static Expression item(GetArrayItem get, Translation to) {
    if (!Layout.canNest(get.dataType()) || !(get.ordinal().dataType() instanceof IntegerType)) {
      return to.declineTypes(get);
    }
    ColumnFunction function = NestedFunctions.element(Layout.of(get.dataType()), get.failOnError());
    List<org.apache.spark.sql.catalyst.expressions.Expression> operands =
        List.of(get.child(), get.ordinal());
    return get.failOnError()
        ? to.partial(get, function, operands)
        : to.total(get, function, operands);
  }

  /** Counts from 1, or from the end if the index is negative. */
  private static Expression elementAt(ElementAt get, Translation to) {
    if (get.left().dataType() instanceof MapType) {
      return lookUp(get, get.left(), get.right(), to);
    }
    int position = Literals.integer(get.right()).orElse(0);
    if (position == 0 || !Layout.canNest(get.dataType())) {
      return to.decline(get, "the index is not a constant");
    }
    Expression array = to.of(get.left());
    Expression size = to.step(Type.INT32, NestedFunctions.size(), array);
    Expression index =
        position > 0
            ? Expressions.constant(position - 1L)
            : to.call(Integers.class, "add", Type.INT64, size, Expressions.constant(position));
    Expression element =
        to.step(
            Translation.typeOf(get),
            NestedFunctions.element(Layout.of(get.dataType()), get.failOnError()),
            array,
            index);
    if (get.failOnError()) {
      to.noteMayFail();
    } else if (get.defaultValueOutOfBound().isDefined()) {
      Expression isShort =
          to.call(
              Comparisons.class,
              "less",
              Type.INT32,
              size,
              Expressions.constant(Math.abs((long) position)));
      return Expressions.choose(isShort, to.of(get.defaultValueOutOfBound().get()), element);
    }
    return element;
  }

  private static Expression lookUp(
      org.apache.spark.sql.catalyst.expressions.Expression get,
      org.apache.spark.sql.catalyst.expressions.Expression map,
      org.apache.spark.sql.catalyst.expressions.Expression key,
      Translation to) {
    if (!Layout.canCompare(key.dataType()) || !Layout.canNest(get.dataType())) {
      return to.declineTypes(get);
    }
    Expression index =
        to.step(
            Type.INT32,
            NestedFunctions.indexOf(Layout.of(key.dataType())),
            to.of(new MapKeys(map)),
            to.of(key));
    return to.step(
        Translation.typeOf(get),
        NestedFunctions.element(Layout.of(get.dataType()), false),
        to.of(new MapValues(map)),
        index);
  }

  private static Expression contains(ArrayContains test, Translation to) {
    Expression index =
        to.step(
            Type.INT32,
            NestedFunctions.indexOf(Layout.of(test.right().dataType())),
            to.of(test.left()),
            to.comparable(test.right()));
    return Expressions.choose(
        to.call(Comparisons.class, "equal", Type.INT32, index, Expressions.constant(-2)),
        new Expression.Null(Type.INT32),
        to.call(Comparisons.class, "less", Type.INT32, Expressions.constant(-1), index));
  }

  static DataType elementOf(org.apache.spark.sql.catalyst.expressions.Expression array) {
    return ((ArrayType) array.dataType()).elementType();
  }
}
