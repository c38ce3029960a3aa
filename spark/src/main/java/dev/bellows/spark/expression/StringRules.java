package dev.bellows.spark.expression;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Packing;
import dev.bellows.kernel.function.Search;
import dev.bellows.kernel.function.Strings;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.unsafe.types.UTF8String;

/** Strings that compare as bytes. */
final class StringRules {
  private StringRules() {}

  static void register(Rules rules) {
    rules.call(StartsWith.class, Strings.class, "startsWith");
    rules.call(EndsWith.class, Strings.class, "endsWith");
    rules.call(Contains.class, Search.class, "contains");
    rules.call(OctetLength.class, Strings.class, "byteCount");
    rules.add(
        Length.class,
        (length, to) ->
            to.callOnChildren(
                Strings.class,
                length.child().dataType() instanceof BinaryType ? "byteCount" : "characterCount",
                length));
    rules.add(
        Substring.class,
        (substring, to) ->
            substring.dataType() instanceof BinaryType
                ? to.declineTypes(substring)
                : to.callOnChildren(Strings.class, "substring", substring));
    rules.add(Like.class, StringRules::like);
  }

  private static Expression like(Like like, Translation to) {
    if (!(like.right() instanceof Literal literal && literal.value() instanceof UTF8String text)) {
      return to.decline(like, "the pattern is not a constant");
    }
    // Spark reads invalid UTF-8 as U+FFFD, which only a pattern that has it can tell.
    String pattern = text.toString();
    if (pattern.chars().anyMatch(c -> c == '_' || c == like.escapeChar() || c == 0xFFFD)) {
      return to.total(like, PatternRules.like(pattern, like.escapeChar()), like.left());
    }
    List<byte[]> parts =
        Arrays.stream(pattern.split("%", -1))
            .map(part -> part.getBytes(StandardCharsets.UTF_8))
            .toList();
    Expression value = to.comparable(like.left());
    return parts.size() == 1
        ? to.call(Strings.class, "equal", Type.INT32, value, new Expression.Text(parts.get(0)))
        : to.call(Search.class, "like", Type.INT32, value, Packing.likePattern(parts));
  }
}
