package dev.bellows.spark.expression;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Dates;
import dev.bellows.kernel.function.Integers;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateFromUnixDate;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.DataTypes;

/** Dates. */
final class DateRules {
  private static final int DAY_BITS = 30;
  private static final int MONTH_BITS = 24;
  private static final Map<String, Integer> MONTHS =
      Map.of("MM", 1, "MON", 1, "MONTH", 1, "QUARTER", 3, "YY", 12, "YYYY", 12, "YEAR", 12);

  private DateRules() {}

  static void register(Rules rules) {
    rules.call(Year.class, Dates.class, "year");
    rules.call(Quarter.class, Dates.class, "quarter");
    rules.call(Month.class, Dates.class, "month");
    rules.call(DayOfMonth.class, Dates.class, "dayOfMonth");
    rules.call(DayOfWeek.class, Dates.class, "dayOfWeek");
    rules.call(WeekDay.class, Dates.class, "weekday");
    rules.add(
        DayOfYear.class,
        (field, to) -> to.call(Dates.class, "dayOfYear", Type.INT32, moderate(field.child(), to)));
    rules.add(
        WeekOfYear.class,
        (field, to) -> to.call(Dates.class, "weekOfYear", Type.INT32, moderate(field.child(), to)));
    rules.add(UnixDate.class, (same, to) -> to.of(same.child()));
    rules.add(DateFromUnixDate.class, (same, to) -> to.of(same.child()));
    rules.add(AddMonths.class, DateRules::addMonths);
    rules.add(DateAddYMInterval.class, DateRules::addMonths);
    rules.add(LastDay.class, DateRules::lastDay);
    rules.add(TruncDate.class, DateRules::truncate);
    rules.add(DateAdd.class, (add, to) -> days("add", add, to));
    rules.add(DateSub.class, (subtract, to) -> days("subtract", subtract, to));
    rules.add(DateDiff.class, (difference, to) -> days("subtract", difference, to));
  }

  /** Spark lets these wrap around, in ANSI mode too. */
  private static Expression days(String function, BinaryExpression operation, Translation to) {
    Expression days = to.callOnChildren(Integers.class, function, operation);
    return ArithmeticRules.narrowed(days, DataTypes.IntegerType, false, to);
  }

  private static Expression truncate(TruncDate truncation, Translation to) {
    String level = Literals.text(truncation.format()).orElse("").toUpperCase(Locale.ROOT);
    return truncate(moderate(truncation.date(), to), level, to)
        .orElseGet(() -> to.decline(truncation, "the unit has no kernel"));
  }

  /** The first day of its week, month, quarter or year. */
  static Optional<Expression> truncate(Expression day, String level, Translation to) {
    if (level.equals("WEEK")) {
      return Optional.of(
          to.call(
              Integers.class,
              "subtract",
              Type.INT32,
              day,
              to.call(Dates.class, "weekday", Type.INT32, day)));
    }
    return Optional.ofNullable(MONTHS.get(level))
        .map(
            months -> {
              Expression periods =
                  TimestampRules.floorDivide(
                      to.call(Dates.class, "monthNumber", Type.INT32, day), months, to);
              return to.call(
                  Dates.class,
                  "firstOfMonth",
                  Type.INT32,
                  to.call(
                      Integers.class,
                      "multiply",
                      Type.INT32,
                      periods,
                      Expressions.constant(months)));
            });
  }

  private static Expression addMonths(BinaryExpression sum, Translation to) {
    Expression months =
        to.call(
            Integers.class,
            "fit",
            Type.INT32,
            to.of(sum.right()),
            Expressions.constant(MONTH_BITS));
    return to.call(Dates.class, "addMonths", Type.INT32, moderate(sum.left(), to), months);
  }

  private static Expression lastDay(LastDay last, Translation to) {
    Expression month = to.call(Dates.class, "monthNumber", Type.INT32, moderate(last.child(), to));
    Expression next = to.call(Integers.class, "add", Type.INT32, month, Expressions.constant(1));
    return to.call(
        Integers.class,
        "subtract",
        Type.INT32,
        to.call(Dates.class, "firstOfMonth", Type.INT32, next),
        Expressions.constant(1));
  }

  /** Leaves a day that is a million years away, where arithmetic might wrap. */
  private static Expression moderate(
      org.apache.spark.sql.catalyst.expressions.Expression date, Translation to) {
    return to.call(Integers.class, "fit", Type.INT32, to.of(date), Expressions.constant(DAY_BITS));
  }
}
