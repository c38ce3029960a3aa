package dev.bellows.engine.compute;

import dev.bellows.engine.term.Term;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression, ready to run. Its term does the batches that its kernel, if any, does not finish,
 * and the host the rows that are left then.
 *
 * @param inputs the columns that it reads
 * @param pure whether it is sure to neither fail nor have effects, so that it may run on any rows
 */
public record Formula(
    Type type,
    List<Integer> inputs,
    @Nullable Expression kernel,
    @Nullable Term term,
    @Nullable HostExpression host,
    boolean pure)
    implements Serializable {
  public Formula(
      Type type,
      List<Integer> inputs,
      @Nullable Expression kernel,
      @Nullable HostExpression host,
      boolean pure) {
    this(type, inputs, kernel, null, host, pure);
  }

  public static Formula column(int ordinal, Type type) {
    return new Formula(type, List.of(ordinal), new Expression.Input(ordinal, type), null, true);
  }

  /** Whether the host has to evaluate every row, once and in order. */
  boolean isHosted() {
    return kernel == null && term == null;
  }
}
