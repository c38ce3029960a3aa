package dev.bellows.spark.expression;

import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.function.Dates;
import dev.bellows.kernel.function.Integers;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.DataTypes;

/** Dates. */
final class DateRules {
  private DateRules() {}

  static void register(Rules rules) {
    rules.call(Year.class, Dates.class, "year");
    rules.call(Quarter.class, Dates.class, "quarter");
    rules.call(Month.class, Dates.class, "month");
    rules.call(DayOfMonth.class, Dates.class, "dayOfMonth");
    rules.call(DayOfWeek.class, Dates.class, "dayOfWeek");
    rules.call(WeekDay.class, Dates.class, "weekday");
    rules.add(DateAdd.class, (add, to) -> days("add", add, to));
    rules.add(DateSub.class, (subtract, to) -> days("subtract", subtract, to));
    rules.add(DateDiff.class, (difference, to) -> days("subtract", difference, to));
  }

  /** Spark lets these wrap around, in ANSI mode too. */
  private static Expression days(String function, BinaryExpression operation, Translation to) {
    Expression days = to.callOnChildren(Integers.class, function, operation);
    return ArithmeticRules.narrowed(days, DataTypes.IntegerType, false, to);
  }
}
