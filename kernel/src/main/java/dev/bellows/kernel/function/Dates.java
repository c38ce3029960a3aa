package dev.bellows.kernel.function;

/** Fields of a day since 1970-01-01, in the proleptic Gregorian calendar. */
public final class Dates {
  private static final int DAYS_IN_400_YEARS = 146_097;

  /** Days from 0000-03-01 to the epoch. Years that start in March end with their leap day. */
  private static final int EPOCH = 719_468;

  private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long MICROS_IN_DAY = 86_400_000_000L;

  private Dates() {}

  public static int year(int epochDay) {
    long date = marchDate(epochDay);
    return (int) (date >> 9) + (marchMonth(date) >= 10 ? 1 : 0);
  }

  public static int quarter(int epochDay) {
    return (month(epochDay) + 2) / 3;
  }

  public static int month(int epochDay) {
    return (marchMonth(marchDate(epochDay)) + 2) % 12 + 1;
  }

  public static int dayOfMonth(int epochDay) {
    long date = marchDate(epochDay);
    return (int) (date & 511) - (153 * marchMonth(date) + 2) / 5 + 1;
  }

  /** Sunday is 1. The epoch was a Thursday. */
  public static int dayOfWeek(int epochDay) {
    return (int) Math.floorMod(epochDay + 4L, 7L) + 1;
  }

  /** Monday is 0. */
  public static int weekday(int epochDay) {
    return (dayOfWeek(epochDay) + 5) % 7;
  }

  public static int dayOfYear(int epochDay) {
    return epochDay - firstOfMonth(12 * year(epochDay)) + 1;
  }

  /** ISO's: a week belongs to the year of its Thursday. */
  public static int weekOfYear(int epochDay) {
    return (dayOfYear(epochDay - weekday(epochDay) + 3) + 6) / 7;
  }

  /** Months since January of the year 0. */
  public static int monthNumber(int epochDay) {
    return 12 * year(epochDay) + month(epochDay) - 1;
  }

  public static int firstOfMonth(int monthNumber) {
    long year = Math.floorDiv(monthNumber - 2L, 12L);
    long era = Math.floorDiv(year, 400L);
    long ofEra = year - 400 * era;
    long ofYear = (153 * (monthNumber - 2L - 12 * year) + 2) / 5;
    return (int) (era * DAYS_IN_400_YEARS + 365 * ofEra + ofEra / 4 - ofEra / 100 + ofYear - EPOCH);
  }

  /** A day past the new month's end becomes its last. */
  public static int addMonths(int epochDay, int months) {
    int month = monthNumber(epochDay) + months;
    return Math.min(firstOfMonth(month) + dayOfMonth(epochDay), firstOfMonth(month + 1)) - 1;
  }

  /** [year][day of that year:9], for years that start in March. */
  private static long marchDate(int epochDay) {
    long day = (long) epochDay + EPOCH;
    long era = Math.floorDiv(day, (long) DAYS_IN_400_YEARS);
    int ofEra = (int) (day - era * DAYS_IN_400_YEARS);
    int year = (ofEra - ofEra / 1460 + ofEra / 36_524 - ofEra / 146_096) / 365;
    return (era * 400 + year) << 9 | (ofEra - (365 * year + year / 4 - year / 100));
  }

  /** March is 0. Every five months take 153 days. */
  private static int marchMonth(long marchDate) {
    return (5 * (int) (marchDate & 511) + 2) / 153;
  }

  /** An INT96 timestamp's two parts, as microseconds since the epoch. It wraps, as Spark's does. */
  public static long int96ToMicros(long nanosecondOfDay, int julianDay) {
    return (julianDay - JULIAN_DAY_OF_EPOCH) * MICROS_IN_DAY + nanosecondOfDay / 1000;
  }
}
