package dev.bellows.spark.expression;

import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.function.Times;
import dev.bellows.kernel.text.TimePattern;
import dev.bellows.kernel.time.Zone;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.FromUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.FromUnixTime;
import org.apache.spark.sql.catalyst.expressions.GetTimestamp;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.MillisToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.SecondsToTimestamp;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToUnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/** Timestamps. */
final class TimestampRules {
  private static final Map<String, Long> UNITS =
      Map.of(
          "MILLISECOND",
          1000L,
          "SECOND",
          Clock.SECOND,
          "MINUTE",
          60 * Clock.SECOND,
          "HOUR",
          3600 * Clock.SECOND,
          "DAY",
          Clock.DAY,
          "DD",
          Clock.DAY);

  private TimestampRules() {}

  static void register(Rules rules) {
    rules.add(Hour.class, (field, to) -> field(field, field.child(), "hour", to));
    rules.add(Minute.class, (field, to) -> field(field, field.child(), "minute", to));
    rules.add(Second.class, (field, to) -> field(field, field.child(), "second", to));
    rules.add(UnixMicros.class, (count, to) -> to.of(count.child()));
    rules.add(UnixMillis.class, (count, to) -> floorDivide(to.of(count.child()), 1000, to));
    rules.add(
        UnixSeconds.class, (count, to) -> floorDivide(to.of(count.child()), Clock.SECOND, to));
    rules.add(MicrosToTimestamp.class, (count, to) -> scale(count, count.child(), 1, to));
    rules.add(MillisToTimestamp.class, (count, to) -> scale(count, count.child(), 1000, to));
    rules.add(
        SecondsToTimestamp.class, (count, to) -> scale(count, count.child(), Clock.SECOND, to));
    rules.add(PreciseTimestampConversion.class, (same, to) -> to.of(same.child()));
    rules.add(TruncTimestamp.class, TimestampRules::truncate);
    rules.add(TimestampAddInterval.class, TimestampRules::add);
    rules.add(TimestampDiff.class, TimestampRules::difference);
    rules.add(SubtractTimestamps.class, TimestampRules::subtract);
    rules.add(
        FromUTCTimestamp.class,
        (move, to) -> inZone(move, to, clock -> clock.toLocal(to.of(move.left()))));
    rules.add(
        ToUTCTimestamp.class,
        (move, to) -> inZone(move, to, clock -> clock.toInstant(to.of(move.left()))));
    rules.add(
        DateFormatClass.class,
        (format, to) -> format(format, new Clock(format.zoneId(), to), to.of(format.left())));
    rules.add(
        FromUnixTime.class,
        (format, to) ->
            format(
                format,
                new Clock(format.zoneId(), to),
                scale(format, format.sec(), Clock.SECOND, to)));
    rules.add(GetTimestamp.class, (parse, to) -> read(parse, 1, to));
    rules.add(UnixTimestamp.class, (parse, to) -> read(parse, Clock.SECOND, to));
    rules.add(ToUnixTimestamp.class, (parse, to) -> read(parse, Clock.SECOND, to));
  }

  static Expression floorDivide(Expression value, long unit, Translation to) {
    return to.call(Integers.class, "floorDivide", Type.INT64, value, Expressions.constant(unit));
  }

  /** Reads local times by the first pattern that suits. */
  static ColumnFunction parsing(List<TimePattern> patterns, ZoneId zone, long unit, Type type) {
    return Functions.ofText(
        type,
        () -> {
          Zone clock = new Zone(zone);
          return (text, start, end, result) -> {
            long local = TimePattern.OTHER;
            for (int i = 0; i < patterns.size() && local == TimePattern.OTHER; i++) {
              local = patterns.get(i).parse(text, start, end);
            }
            long instant = local == TimePattern.OTHER ? Zone.UNSURE : clock.toInstant(local);
            if (instant != Zone.UNSURE) {
              result.appendWord(instant / unit);
            }
            return instant != Zone.UNSURE;
          };
        });
  }

  private static Expression field(
      TimeZoneAwareExpression node,
      org.apache.spark.sql.catalyst.expressions.Expression time,
      String name,
      Translation to) {
    return to.call(
        Times.class, name, Type.INT32, Clock.of(node, time.dataType(), to).toLocal(to.of(time)));
  }

  private static Expression scale(
      org.apache.spark.sql.catalyst.expressions.Expression node,
      org.apache.spark.sql.catalyst.expressions.Expression count,
      long unit,
      Translation to) {
    return count.dataType() instanceof IntegralType
        ? to.call(
            Integers.class, "multiplyExact", Type.INT64, to.of(count), Expressions.constant(unit))
        : to.declineTypes(node);
  }

  private static Expression truncate(TruncTimestamp truncation, Translation to) {
    String level = Literals.text(truncation.format()).orElse("").toUpperCase(Locale.ROOT);
    Clock clock = new Clock(truncation.zoneId(), to);
    Expression time = to.of(truncation.timestamp());
    Long unit = UNITS.get(level);
    if (unit == null) {
      return DateRules.truncate(clock.dayOf(time), level, to)
          .map(clock::startOf)
          .orElseGet(() -> to.decline(truncation, "the unit has no kernel"));
    }
    Expression units = floorDivide(clock.toLocal(time), unit, to);
    return clock.toInstant(
        to.call(Integers.class, "multiplyExact", Type.INT64, units, Expressions.constant(unit)));
  }

  /** Whole days count on the zone's clock, and the rest of an interval does not. */
  private static Expression add(TimestampAddInterval sum, Translation to) {
    boolean withinDay =
        Literals.value(sum.interval(), Long.class)
            .filter(micros -> micros > -Clock.DAY && micros < Clock.DAY)
            .isPresent();
    return sum.interval().dataType() instanceof DayTimeIntervalType
            && (withinDay || Clock.of(sum, sum.start().dataType(), to).isFixed())
        ? to.callOnChildren(Integers.class, "addExact", sum)
        : to.declineTypes(sum);
  }

  private static Expression subtract(SubtractTimestamps difference, Translation to) {
    if (difference.legacyInterval()) {
      return to.declineTypes(difference);
    }
    Clock clock = Clock.of(difference, difference.left().dataType(), to);
    return to.call(
        Integers.class,
        "subtractExact",
        Type.INT64,
        clock.toLocal(to.of(difference.left())),
        clock.toLocal(to.of(difference.right())));
  }

  /** Whole units on the zone's clock. */
  private static Expression difference(TimestampDiff difference, Translation to) {
    Long unit = UNITS.get(difference.unit().toUpperCase(Locale.ROOT));
    if (unit == null || difference.unit().equalsIgnoreCase("DD")) {
      return to.decline(difference, "the unit has no kernel");
    }
    Clock clock = Clock.of(difference, difference.endTimestamp().dataType(), to);
    Expression micros =
        to.call(
            Integers.class,
            "subtractExact",
            Type.INT64,
            clock.toLocal(to.of(difference.endTimestamp())),
            clock.toLocal(to.of(difference.startTimestamp())));
    return to.call(Integers.class, "divide", Type.INT64, micros, Expressions.constant(unit));
  }

  private static Expression inZone(
      BinaryExpression move, Translation to, Function<Clock, Expression> conversion) {
    to.noteMayFail();
    return Literals.text(move.right())
        .filter(ZoneId.getAvailableZoneIds()::contains)
        .map(name -> conversion.apply(new Clock(ZoneId.of(name), to)))
        .orElseGet(() -> to.decline(move, "the zone is not a constant region"));
  }

  private static Expression format(BinaryExpression node, Clock clock, Expression time) {
    Translation to = clock.to();
    to.noteMayFail();
    return patternOf(node.right())
        .map(pattern -> to.step(Type.BYTES, formatting(pattern), clock.toLocal(time)))
        .orElseGet(() -> to.decline(node, "the pattern has no kernel"));
  }

  private static ColumnFunction formatting(TimePattern pattern) {
    return Functions.ofRows(
        Type.BYTES,
        () -> (arguments, row, result) -> pattern.format(arguments[0].values[row], result));
  }

  private static Expression read(ToTimestamp node, long unit, Translation to) {
    DataType from = node.left().dataType();
    Clock clock = Clock.of(node, node.dataType(), to);
    if (from instanceof StringType) {
      return to.partial(
          node,
          patternOf(node.right())
              .filter(TimePattern::canParse)
              .map(pattern -> parsing(List.of(pattern), clock.zone(), unit, Type.INT64)),
          node.left());
    } else if (unit == 1 || patternOf(node.right()).isEmpty()) {
      return to.declineTypes(node);
    }
    Expression micros =
        from instanceof DateType ? clock.startOf(to.of(node.left())) : to.of(node.left());
    return to.infallibly(
        () -> to.call(Integers.class, "divide", Type.INT64, micros, Expressions.constant(unit)));
  }

  private static Optional<TimePattern> patternOf(
      org.apache.spark.sql.catalyst.expressions.Expression pattern) {
    boolean legacy = SQLConf.get().legacyTimeParserPolicy().equals(LegacyBehaviorPolicy.LEGACY());
    return Literals.text(pattern).filter(text -> !legacy).flatMap(TimePattern::of);
  }
}
