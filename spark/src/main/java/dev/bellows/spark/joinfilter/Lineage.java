package dev.bellows.spark.joinfilter;

import dev.bellows.engine.join.JoinKind;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.JoinLayout;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.immutable.Seq;

/** Follows a join key down a plan, to the places where the same values are found. */
final class Lineage {
  /** A column of a node's output. */
  record Place(SparkPlan node, int column) {}

  private final boolean toScans;
  private final List<Place> found = new ArrayList<>();

  private Lineage(boolean toScans) {
    this.toScans = toScans;
  }

  /** Exchanges, highest first, that hold every value that the key has in the plan's output. */
  static List<Place> sources(SparkPlan plan, Expression key) {
    return new Lineage(false).follow(plan, key).found;
  }

  /** Scans where dropping the rows with some value only changes output rows with that key. */
  static List<Place> targets(SparkPlan plan, Expression key) {
    return new Lineage(true).follow(plan, key).found;
  }

  /** Whether a right row matters only if some left row has its key. */
  static boolean leftPrunesRight(JoinKind kind) {
    return switch (kind) {
      case INNER, LEFT_OUTER, LEFT_SEMI, LEFT_ANTI, EXISTENCE -> true;
      case RIGHT_OUTER, FULL_OUTER, NULL_AWARE_ANTI -> false;
    };
  }

  static boolean rightPrunesLeft(JoinKind kind) {
    return kind == JoinKind.INNER || kind == JoinKind.RIGHT_OUTER || kind == JoinKind.LEFT_SEMI;
  }

  private Lineage follow(SparkPlan plan, Expression key) {
    if (withoutWidening(Trees.withoutAlias(key)) instanceof Attribute attribute) {
      int column = Trees.indexOf(Trees.output(plan), attribute);
      if (column >= 0) {
        visit(plan, attribute, column);
      }
    }
    return this;
  }

  private static Expression withoutWidening(Expression key) {
    boolean widens =
        key instanceof Cast cast
            && cast.child().dataType() instanceof IntegralType from
            && cast.dataType() instanceof IntegralType to
            && from.defaultSize() <= to.defaultSize();
    return widens ? key.children().head() : key;
  }

  private void visit(SparkPlan plan, Attribute key, int column) {
    if (toScans ? plan instanceof FileSourceScanExec : Plans.isExchange(plan)) {
      found.add(new Place(plan, column));
    }
    if (toScans && Trees.anyExpression(plan, part -> !part.deterministic())) {
      return;
    }
    if (plan instanceof ProjectExec project) {
      follow(project.child(), (Expression) project.projectList().apply(column));
    } else if (plan instanceof BaseAggregateExec aggregate) {
      visitAggregate(aggregate, (Expression) aggregate.resultExpressions().apply(column));
    } else if (plan instanceof BaseJoinExec join) {
      JoinLayout.kindOf(join).ifPresent(kind -> visitJoin(join, kind, key));
    } else if (plan instanceof UnionExec && toScans) {
      Trees.children(plan).forEach(child -> follow(child, child.output().apply(column)));
    } else if (keepsColumns(plan)) {
      follow(plan.children().head(), key);
    }
  }

  private static boolean keepsColumns(SparkPlan plan) {
    return plan instanceof FilterExec
        || plan instanceof SortExec
        || plan instanceof ShuffleExchangeExec
        || plan instanceof BroadcastExchangeExec
        || plan instanceof AQEShuffleReadExec;
  }

  private void visitAggregate(BaseAggregateExec aggregate, Expression result) {
    for (NamedExpression key : Scala.list(aggregate.groupingExpressions())) {
      if (key.toAttribute().semanticEquals(Trees.withoutAlias(result))) {
        follow(aggregate.child(), (Expression) key);
      }
    }
  }

  /** The key stays on its own side, unless that is padded, and crosses to keys that equal it. */
  private void visitJoin(BaseJoinExec join, JoinKind kind, Attribute key) {
    boolean onLeft = join.left().outputSet().contains(key);
    JoinKind padding = onLeft ? JoinKind.RIGHT_OUTER : JoinKind.LEFT_OUTER;
    if (kind == JoinKind.FULL_OUTER || kind == padding) {
      return;
    }
    follow(onLeft ? join.left() : join.right(), key);
    boolean crosses = onLeft == toScans ? leftPrunesRight(kind) : rightPrunesLeft(kind);
    Seq<Expression> ownKeys = onLeft ? join.leftKeys() : join.rightKeys();
    Seq<Expression> otherKeys = onLeft ? join.rightKeys() : join.leftKeys();
    for (int i = 0; crosses && i < ownKeys.size(); i++) {
      if (withoutWidening(ownKeys.apply(i)).semanticEquals(key)) {
        follow(onLeft ? join.right() : join.left(), otherKeys.apply(i));
      }
    }
  }
}
