package dev.bellows.spark.operator;

import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.spark.expression.Conjuncts;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The columns that a join needs of each side, and its plan over them.
 *
 * @param left the attributes that it reads or gives, then the keys that are not among them
 */
public record JoinLayout(List<Expression> left, List<Expression> right, JoinPlan plan) {

  /** Why this join cannot be ours, if it cannot. */
  public static Optional<String> obstacle(BaseJoinExec join) {
    return kindOf(join).isEmpty()
        ? Optional.of("the join type " + join.joinType().sql() + " is not ours")
        : Keys.obstacle(Scala.list(join.leftKeys()));
  }

  static JoinLayout of(BaseJoinExec join, int[] wanted) {
    SparkPlan node = (SparkPlan) join;
    List<Attribute> outputs = Trees.pick(Trees.output(node), wanted);
    List<Expression> used = new ArrayList<>(outputs);
    Scala.optional(join.condition()).ifPresent(used::add);
    List<Expression> left = columnsOf(join.left(), used);
    List<Expression> right = columnsOf(join.right(), used);
    Optional<Bands> bands = Bands.of(join);
    JoinPlan.Side leftSide =
        sideOf(left, join.leftKeys(), bands.map(both -> both.placeAmong(left, true)).orElse(null));
    JoinPlan.Side rightSide =
        sideOf(
            right, join.rightKeys(), bands.map(both -> both.placeAmong(right, false)).orElse(null));

    List<Attribute> joined = new ArrayList<>();
    Stream.concat(left.stream(), right.stream())
        .forEach(column -> joined.add(Trees.nameOf(column)));
    List<Formula> conditions =
        Scala.optional(join.condition())
            .map(test -> Conjuncts.ofWhole(test, joined))
            .orElse(List.of());
    if (join.joinType() instanceof ExistenceJoin existence) {
      joined.add(existence.exists());
    }
    int[] places = outputs.stream().mapToInt(output -> Trees.indexOf(joined, output)).toArray();
    JoinKind kind = kindOf(join).orElseThrow();
    return new JoinLayout(left, right, new JoinPlan(kind, leftSide, rightSide, conditions, places));
  }

  private static List<Expression> columnsOf(SparkPlan side, List<Expression> used) {
    List<Attribute> attributes = Trees.output(side);
    return Trees.pick(attributes, Inputs.referenced(attributes, used));
  }

  private static JoinPlan.Side sideOf(
      List<Expression> columns, Seq<Expression> keys, JoinPlan.@Nullable Band band) {
    // A nested loop is a hash join in which all rows have one key.
    int[] places =
        Inputs.placeAmong(
            columns, keys.isEmpty() ? List.of(Literal.TrueLiteral()) : Scala.list(keys));
    return new JoinPlan.Side(Layout.typesOf(Layout.dataTypes(columns)), places, band);
  }

  public static Optional<JoinKind> kindOf(BaseJoinExec join) {
    JoinType type = join.joinType();
    if (join instanceof BroadcastHashJoinExec broadcast && broadcast.isNullAwareAntiJoin()) {
      return Optional.of(JoinKind.NULL_AWARE_ANTI);
    }
    if (type instanceof InnerLike || type instanceof ExistenceJoin) {
      return Optional.of(type instanceof InnerLike ? JoinKind.INNER : JoinKind.EXISTENCE);
    }
    return Optional.ofNullable(
        Map.of(
                LeftOuter$.MODULE$, JoinKind.LEFT_OUTER,
                RightOuter$.MODULE$, JoinKind.RIGHT_OUTER,
                FullOuter$.MODULE$, JoinKind.FULL_OUTER,
                LeftSemi$.MODULE$, JoinKind.LEFT_SEMI,
                LeftAnti$.MODULE$, JoinKind.LEFT_ANTI)
            .get(type));
  }
}
