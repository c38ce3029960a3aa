package dev.bellows.spark.expression;

import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.function.Times;
import dev.bellows.kernel.time.Zone;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.TimestampNTZType;

/** Moves timestamps between a zone's clock and instants. A fixed offset needs only a kernel. */
record Clock(ZoneId zone, Translation to) {
  static final long SECOND = 1_000_000;
  static final long DAY = 86_400 * SECOND;

  /** A timestamp without a zone is on its clock already. */
  static Clock of(TimeZoneAwareExpression node, DataType type, Translation to) {
    return new Clock(type instanceof TimestampNTZType ? ZoneOffset.UTC : node.zoneId(), to);
  }

  boolean isFixed() {
    return zone.getRules().isFixedOffset();
  }

  /** Spark can do this for any instant. */
  Expression toLocal(Expression instant) {
    ZoneId id = zone;
    return isFixed()
        ? to.infallibly(() -> shifted("addExact", instant))
        : to.step(Type.INT64, Functions.ofWords(Type.INT64, () -> new Zone(id)::toLocal), instant);
  }

  Expression toInstant(Expression local) {
    ZoneId id = zone;
    if (isFixed()) {
      return shifted("subtractExact", local);
    }
    to.noteMayFail();
    return to.step(Type.INT64, Functions.ofWords(Type.INT64, () -> new Zone(id)::toInstant), local);
  }

  Expression dayOf(Expression instant) {
    return to.call(Times.class, "day", Type.INT32, toLocal(instant));
  }

  Expression startOf(Expression day) {
    return toInstant(
        to.call(Integers.class, "multiplyExact", Type.INT64, day, Expressions.constant(DAY)));
  }

  private Expression shifted(String function, Expression micros) {
    long offset = SECOND * zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds();
    return offset == 0
        ? micros
        : to.call(Integers.class, function, Type.INT64, micros, Expressions.constant(offset));
  }
}
