package dev.bellows.spark.expression;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.unsafe.types.UTF8String;

/** The values of operands that are constants. Each is empty for anything else, and for null. */
final class Literals {
  private Literals() {}

  /** Only if it is valid UTF-8. */
  static Optional<String> text(Expression operand) {
    return value(operand, UTF8String.class).filter(UTF8String::isValid).map(UTF8String::toString);
  }

  static Optional<byte[]> bytes(Expression operand) {
    return text(operand).map(Literals::encode);
  }

  static Optional<byte[]> someBytes(Expression operand) {
    return bytes(operand).filter(bytes -> bytes.length > 0);
  }

  static Optional<Integer> integer(Expression operand) {
    return value(operand, Integer.class);
  }

  static <T> Optional<T> value(Expression operand, Class<T> type) {
    return operand instanceof Literal literal && type.isInstance(literal.value())
        ? Optional.of(type.cast(literal.value()))
        : Optional.empty();
  }

  static byte[] encode(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
