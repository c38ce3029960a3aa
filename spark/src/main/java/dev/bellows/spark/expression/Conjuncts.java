package dev.bellows.spark.expression;

import dev.bellows.engine.compute.Formula;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.execution.FilterExec;

/** Splits a condition into tests, in an order that raises just the errors that Spark's would. */
public final class Conjuncts {
  private static final int MAX_MERGED = 6;

  private Conjuncts() {}

  public static List<Expression> split(Expression condition) {
    List<Expression> parts = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(condition));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof And and) {
        pending.push(and.right());
        pending.push(and.left());
      } else {
        parts.add(next);
      }
    }
    return parts;
  }

  public static List<Formula> ofFilter(FilterExec filter, List<Attribute> input) {
    return Trees.isGenerated(filter)
        ? ofGenerated(filter.condition(), input)
        : ofWhole(filter.condition(), input);
  }

  /** Generated code checks a column for null just before its first use, or else at the end. */
  private static List<Formula> ofGenerated(Expression condition, List<Attribute> input) {
    List<Expression> nullChecks = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression part : split(condition)) {
      boolean isNullCheck = part instanceof IsNotNull check && propagatesNull(check.child());
      (isNullCheck ? nullChecks : others).add(part);
    }
    List<Expression> ordered = new ArrayList<>();
    Set<Attribute> unchecked = new LinkedHashSet<>();
    nullChecks.forEach(check -> unchecked.addAll(Scala.list(check.references().toSeq())));
    for (Expression other : others) {
      for (Attribute attribute : Scala.list(other.references().toSeq())) {
        if (unchecked.removeIf(attribute::semanticEquals)) {
          ordered.add(new IsNotNull(attribute));
          nullChecks.removeIf(new IsNotNull(attribute)::semanticEquals);
        }
      }
      ordered.add(other);
    }
    ordered.addAll(nullChecks);
    return compile(ordered, input);
  }

  /** A condition that is one expression, as a join's is, goes on past a null. */
  public static List<Formula> ofWhole(Expression condition, List<Attribute> input) {
    List<Formula> parts = compile(split(condition), input);
    return parts.stream().allMatch(Formula::pure) ? parts : List.of(Formulas.of(condition, input));
  }

  /** Neighbouring pure tests of the same columns become one kernel. */
  private static List<Formula> compile(List<Expression> tests, List<Attribute> input) {
    List<Formula> formulas = new ArrayList<>();
    List<Expression> sources = new ArrayList<>();
    for (Expression test : tests) {
      Formula formula = Formulas.of(test, input);
      int partner = partnerOf(formula, formulas, sources);
      Expression both = partner < 0 ? test : new And(sources.get(partner), test);
      Formula merged = partner < 0 ? formula : Formulas.of(both, input);
      if (partner >= 0 && merged.pure()) {
        formulas.set(partner, merged);
        sources.set(partner, both);
      } else {
        formulas.add(formula);
        sources.add(test);
      }
    }
    return formulas;
  }

  private static int partnerOf(Formula formula, List<Formula> formulas, List<Expression> sources) {
    for (int i = formulas.size() - 1; formula.pure() && i >= 0 && formulas.get(i).pure(); i--) {
      if (formulas.get(i).inputs().equals(formula.inputs())
          && split(sources.get(i)).size() < MAX_MERGED) {
        return i;
      }
    }
    return -1;
  }

  private static boolean propagatesNull(Expression expression) {
    return !Trees.anyMatch(expression, part -> !part.nullIntolerant());
  }
}
