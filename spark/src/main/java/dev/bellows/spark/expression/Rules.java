package dev.bellows.spark.expression;

import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.text.TextFunction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How each class of Catalyst expression becomes a kernel. The rules stand in one file a family. */
final class Rules {
  /** Gives the kernel, or the result of {@link Translation#decline}. */
  interface Rule<T> {
    Expression translate(T expression, Translation translation);
  }

  static final Rules ALL = new Rules();

  /** In a wide translation, these come first for the nodes that they concern. */
  static final Rules WIDE = new Rules();

  static {
    LogicRules.register(ALL);
    ComparisonRules.register(ALL);
    ArithmeticRules.register(ALL);
    DecimalRules.register(ALL);
    CastRules.register(ALL);
    DateRules.register(ALL);
    TimestampRules.register(ALL);
    MathRules.register(ALL);
    StringRules.register(ALL);
    TextRules.register(ALL);
    PatternRules.register(ALL);
    NestedRules.register(ALL);
    WideRules.register(WIDE);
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

  /** The expression is a function of its first child, if its others are constants that suit. */
  <T extends org.apache.spark.sql.catalyst.expressions.Expression> void addText(
      Class<T> type, Function<T, Optional<Functions.Maker<TextFunction>>> choice) {
    add(
        type,
        (node, to) ->
            to.total(
                node,
                choice.apply(node).map(maker -> Functions.ofText(Translation.typeOf(node), maker)),
                node.children().head()));
  }

  @Nullable Rule<Object> find(Class<?> type) {
    return rules.get(type);
  }
}
