package dev.bellows.spark.expression;

import dev.bellows.kernel.expression.Expression;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How each class of Catalyst expression becomes a kernel. The rules stand in one file a family. */
final class Rules {
  /** Gives the kernel, or the result of {@link Translation#decline}. */
  interface Rule<T> {
    Expression translate(T expression, Translation translation);
  }

  static final Rules ALL = new Rules();

  static {
    LogicRules.register(ALL);
    ComparisonRules.register(ALL);
    ArithmeticRules.register(ALL);
    DecimalRules.register(ALL);
    CastRules.register(ALL);
    DateRules.register(ALL);
    StringRules.register(ALL);
  }

  private final Map<Class<?>, Rule<Object>> rules = new HashMap<>();

  <T> void add(Class<T> type, Rule<? super T> rule) {
    rules.put(
        type, (expression, translation) -> rule.translate(type.cast(expression), translation));
  }

  /** The expression is the function of its children. */
  <T extends org.apache.spark.sql.catalyst.expressions.Expression> void call(
      Class<T> type, Class<?> owner, String function) {
    add(type, (expression, translation) -> translation.callOnChildren(owner, function, expression));
  }

  @Nullable Rule<Object> find(Class<?> type) {
    return rules.get(type);
  }
}
