package dev.bellows.spark.interop;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** Walks Catalyst's trees. */
public final class Trees {
  private Trees() {}

  public static List<SparkPlan> children(SparkPlan plan) {
    return Scala.list(plan.children());
  }

  public static List<Expression> children(Expression expression) {
    return Scala.list(expression.children());
  }

  public static List<Attribute> output(SparkPlan plan) {
    return Scala.list(plan.output());
  }

  public static boolean anyMatch(Expression root, Predicate<Expression> test) {
    return root.exists(test::test);
  }

  /** Whether one of the node's own expressions has such a part. */
  public static boolean anyExpression(SparkPlan node, Predicate<Expression> test) {
    return node.expressions().exists(root -> anyMatch(root, test));
  }

  /**
   * Whether Spark's generated code holds the node, and so computes a column only when it is read.
   */
  public static boolean isGenerated(SparkPlan node) {
    return node.conf().wholeStageEnabled()
        && !anyExpression(
            node, part -> part instanceof CodegenFallback && !(part instanceof LeafExpression))
        && Stream.concat(Stream.of(node), children(node).stream())
            .noneMatch(plan -> WholeStageCodegenExec.isTooManyFields(node.conf(), plan.schema()));
  }

  /** Replaces, from the top down, each part for which {@code replacement} is not null. */
  public static Expression replace(
      Expression root, Function<Expression, @Nullable Expression> replacement) {
    Expression replaced = replacement.apply(root);
    return replaced != null ? replaced : root.mapChildren(child -> replace(child, replacement));
  }

  /** The attribute's place in the list, or -1. */
  public static int indexOf(List<Attribute> attributes, Attribute wanted) {
    for (int i = 0; i < attributes.size(); i++) {
      if (attributes.get(i).exprId().id() == wanted.exprId().id()) {
        return i;
      }
    }
    return -1;
  }

  public static Expression withoutAlias(Expression expression) {
    return expression instanceof Alias alias ? withoutAlias(alias.child()) : expression;
  }

  public static <T> List<T> pick(List<? extends T> values, int[] ordinals) {
    List<T> picked = new ArrayList<>();
    for (int ordinal : ordinals) {
      picked.add(values.get(ordinal));
    }
    return picked;
  }

  /** Spark's named expressions are all expressions, though Java cannot tell. */
  public static List<Expression> expressions(Seq<? extends NamedExpression> named) {
    List<Expression> expressions = new ArrayList<>();
    named.foreach(one -> expressions.add((Expression) one));
    return expressions;
  }

  /** Puts each value in place of the attribute that names it. */
  public static Expression substitute(
      Expression root, List<Attribute> names, List<Expression> values) {
    return replace(
        root,
        part -> {
          int index = part instanceof Attribute attribute ? indexOf(names, attribute) : -1;
          return index < 0 ? null : values.get(index);
        });
  }

  public static List<Attribute> attributes(Seq<? extends NamedExpression> named) {
    return Scala.<NamedExpression>list(named).stream().map(NamedExpression::toAttribute).toList();
  }

  /** A new attribute, unless the column is one. */
  public static Attribute nameOf(Expression column) {
    return column instanceof Attribute attribute
        ? attribute
        : newAttribute("computed", column.dataType());
  }

  public static Attribute newAttribute(String name, DataType type) {
    return new AttributeReference(
        name, type, true, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
  }

  /** The tree's nodes of one class, from the top down. */
  public static <N extends TreeNode<N>, T> List<T> collect(TreeNode<N> root, Class<T> type) {
    List<T> found = new ArrayList<>();
    root.foreach(
        node -> {
          if (type.isInstance(node)) {
            found.add(type.cast(node));
          }
          return BoxedUnit.UNIT;
        });
    return found;
  }

  /** A call of a static method, which gives null just when an argument is null. */
  public static Expression invoke(
      Class<?> owner, String method, DataType type, Expression... arguments) {
    return new StaticInvoke(
        owner,
        type,
        method,
        Scala.seq(List.of(arguments)),
        Scala.seq(List.of()),
        true,
        false,
        true,
        Option.empty());
  }

  public static Expression typeLiteral(DataType type) {
    return new Literal(type, new ObjectType(DataType.class));
  }

  /** Its fields are named by their places. */
  public static Expression struct(List<? extends Expression> values) {
    List<Expression> namesAndValues = new ArrayList<>();
    for (Expression value : values) {
      namesAndValues.add(
          new Literal(
              UTF8String.fromString("_" + namesAndValues.size() / 2), DataTypes.StringType));
      namesAndValues.add(value);
    }
    return new CreateNamedStruct(Scala.seq(namesAndValues));
  }
}
