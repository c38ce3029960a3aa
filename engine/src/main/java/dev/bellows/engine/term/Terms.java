package dev.bellows.engine.term;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds terms from trees of kernel expressions. A term stands in a tree as an input, and a tree is
 * cut wherever one kernel cannot do it all.
 */
public final class Terms {
  /** Inputs from here on are terms, and those below it the batch's columns. */
  private static final int FIRST = 1 << 24;

  private final boolean wide;
  private final List<Term> terms = new ArrayList<>();
  private final Map<Integer, Term> reads = new HashMap<>();
  private final IdentityHashMap<Expression, Expression> cut = new IdentityHashMap<>();

  /** With {@code wide}, no kernel chooses between decimals that may not fit a word. */
  public Terms(boolean wide) {
    this.wide = wide;
  }

  public Expression add(Term term, Type type) {
    terms.add(term);
    return new Expression.Input(FIRST + terms.size() - 1, type);
  }

  /** Whether the tree is one kernel over the batch's columns. */
  public static boolean isKernel(Expression tree) {
    return Expressions.fitsKernel(tree) && !hasTerm(tree);
  }

  public Term termOf(Expression tree) {
    Expression kernel = cut(tree);
    if (kernel instanceof Expression.Input input) {
      return termOfInput(input);
    }
    List<Integer> ordinals = new ArrayList<>();
    List<Term> arguments = new ArrayList<>();
    return new KernelTerm(renumber(kernel, ordinals, arguments), arguments);
  }

  private Term termOfInput(Expression.Input input) {
    return input.ordinal() >= FIRST
        ? terms.get(input.ordinal() - FIRST)
        : reads.computeIfAbsent(input.ordinal(), Term.Read::new);
  }

  private Expression renumber(Expression node, List<Integer> ordinals, List<Term> arguments) {
    if (!(node instanceof Expression.Input input)) {
      return Expressions.mapChildren(node, child -> renumber(child, ordinals, arguments));
    }
    if (!ordinals.contains(input.ordinal())) {
      ordinals.add(input.ordinal());
      arguments.add(termOfInput(input));
    }
    return new Expression.Input(ordinals.indexOf(input.ordinal()), input.type());
  }

  /** Gives a tree that fits a kernel, and whose terms are needed for all of its rows. */
  private Expression cut(Expression tree) {
    Expression result = tree.children().isEmpty() ? tree : cut.get(tree);
    if (result == null) {
      result = cutAtRoot(Expressions.mapChildren(tree, this::cut));
      cut.put(tree, result);
      cut.put(result, result);
    }
    return result;
  }

  private Expression cutAtRoot(Expression node) {
    boolean fits = Expressions.fitsKernel(node);
    if (node instanceof Expression.Special special && special.form() != Expression.Form.IS_NULL) {
      boolean whole =
          fits
              && node.children().stream().skip(1).noneMatch(Terms::hasTerm)
              && !(wide && node.type() == Type.WIDE_DECIMAL);
      return whole ? node : choose(special);
    }
    return fits ? node : Expressions.mapChildren(node, this::separate);
  }

  private Expression separate(Expression tree) {
    return tree.children().isEmpty() ? tree : add(termOf(tree), tree.type());
  }

  private Expression choose(Expression.Special node) {
    Expression first = separate(node.children().get(0));
    Expression second = node.children().get(1);
    Expression one = new Expression.Constant(1, Type.INT32);
    Expression zero = new Expression.Constant(0, Type.INT32);
    return switch (node.form()) {
      case IF -> choose(first, second, node.children().get(2));
      case AND ->
          choose(
              Expressions.coalesce(first, one),
              whole(Expressions.and(first, separate(second))),
              zero);
      case OR -> choose(first, one, whole(Expressions.or(first, separate(second))));
      default ->
          choose(
              add(
                  new Call(Type.INT32, Functions.isPresent(), List.of(termOf(first)), null),
                  Type.INT32),
              first,
              second);
    };
  }

  /** Its second operand is needed for all of the rows that get here. */
  private Expression whole(Expression logic) {
    cut.put(logic, logic);
    return logic;
  }

  private Expression choose(Expression condition, Expression then, Expression otherwise) {
    List<Term> conditions = new ArrayList<>(List.of(termOf(condition)));
    List<Term> values = new ArrayList<>(List.of(termOf(then)));
    Term last = termOf(otherwise);
    if (last instanceof Choice rest) {
      conditions.addAll(rest.conditions());
      values.addAll(rest.values());
    } else {
      values.add(last);
    }
    return add(new Choice(then.type(), conditions, values), then.type());
  }

  private static boolean hasTerm(Expression tree) {
    return Expressions.anyMatch(
        tree, node -> node instanceof Expression.Input input && input.ordinal() >= FIRST);
  }
}
