package dev.bellows.engine.compute;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression, ready to run.
 *
 * @param inputs the columns that it reads
 * @param pure whether it is sure to neither fail nor have effects, so that it may run on any rows
 */
public record Formula(
    Type type,
    List<Integer> inputs,
    @Nullable Expression kernel,
    @Nullable HostExpression host,
    boolean pure)
    implements Serializable {

  public static Formula column(int ordinal, Type type) {
    return new Formula(type, List.of(ordinal), new Expression.Input(ordinal, type), null, true);
  }
}
