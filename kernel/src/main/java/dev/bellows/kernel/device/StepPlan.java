package dev.bellows.kernel.device;

import dev.bellows.kernel.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Filter, project and, with a grouping, aggregate.
 *
 * @param conditions tested in order, each only on the rows that passed those before it
 * @param outputs computed from the input's columns, for the rows that pass, in their order
 * @param grouping turns the outputs into a mergeable partial aggregate
 */
public record StepPlan(
    List<Expression> conditions, List<Expression> outputs, @Nullable Grouping grouping) {}
