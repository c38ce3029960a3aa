package dev.bellows.spark.expression;

import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.text.TextFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How each class of Catalyst expression becomes a kernel. The rules stand in one file a family. */
final class Rules {
  /** Gives the kernel, or the result of {@link Translation#decline}. */
  interface Rule<T> {
    Expression translate(T expression, Translation translation);
  }

  /** A file of rules, with what the manual says of it. */
  record Family(String name, Consumer<Rules> registration, String devices, String limits) {}

  private static final String BOTH = "CPU, GPU";

  static final List<Family> FAMILIES =
      List.of(
          new Family("Logic", LogicRules::register, BOTH, ""),
          new Family("Comparison", ComparisonRules::register, BOTH, "nested values"),
          new Family(
              "Arithmetic", ArithmeticRules::register, BOTH, "intervals; remainders of fractions"),
          new Family(
              "Decimals",
              DecimalRules::register,
              "CPU; GPU within 64 bits",
              "divisors over 63 bits"),
          new Family(
              "Casts",
              CastRules::register,
              "CPU; GPU but for text, and doubles to decimals",
              "floats to text; nested values; text in unusual notation"),
          new Family("Dates", DateRules::register, BOTH, ""),
          new Family(
              "Timestamps",
              TimestampRules::register,
              "CPU; GPU at a fixed offset, but for text",
              "patterns with more than `yyyy`, `MM`, `dd`, `HH`, `mm`, `ss` and `SSS`; times that a clock skips or repeats; days added under daylight saving"),
          new Family(
              "Maths",
              MathRules::register,
              "CPU; GPU for integers and decimals, but for extremes",
              "a double that rounds at a tie"),
          new Family("Hashes", HashRules::register, "CPU", "nested values"),
          new Family(
              "Searching text",
              StringRules::register,
              "CPU; GPU but for `_` in patterns",
              "patterns that are not constants"),
          new Family(
              "Building text",
              TextRules::register,
              "CPU",
              "patterns that are not constants; invalid UTF-8; letter case in rarer scripts"),
          new Family(
              "Parsing text",
              PatternRules::register,
              "CPU",
              "regular expressions with repeated groups, look-around, back references, `\\b` or non-ASCII characters; JSON that is malformed or lenient, paths with wildcards, options, and fields other than booleans, ints, longs, doubles, strings, arrays and structs; URLs with a user or a numeric host"),
          new Family("Nested values", NestedRules::register, "CPU", ""),
          new Family(
              "Arrays",
              ArrayRules::register,
              "CPU",
              "comparing nested elements; sorts and sets with NaN or -0.0; comparators that compute"),
          new Family("Lambdas", LambdaRules::register, "CPU", "`aggregate` with a last step"),
          new Family(
              "Models",
              ModelRules::register,
              "CPU; GPU for trees' scores and neighbours",
              "any UDF but [those of MLlib's](mllib.md#transform)"));

  static final Rules ALL = new Rules();

  /** In a wide translation, these come first for the nodes that they concern. */
  static final Rules WIDE = new Rules();

  static {
    FAMILIES.forEach(family -> family.registration.accept(ALL));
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

  Set<Class<?>> types() {
    return rules.keySet();
  }

  @Nullable Rule<Object> find(Class<?> type) {
    return rules.get(type);
  }
}
