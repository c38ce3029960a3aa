package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.function.Dates;
import dev.bellows.kernel.function.Times;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A date and time in fields of fixed width, for the years from 1600 to 9999, on which all calendars
 * and formatters agree. Values are microseconds on the local clock.
 *
 * @param letters for each byte of the text, its field's letter, or 0 for a literal
 */
@SuppressWarnings("ArrayRecordComponent")
public record TimePattern(byte[] letters, byte[] literals) implements Serializable {
  /** What {@link #parse} gives for any other text. */
  public static final long OTHER = Long.MIN_VALUE;

  private static final String FIELDS = "yMdHmsS";
  private static final Pattern PART =
      Pattern.compile("(y+|M+|d+|H+|m+|s+|S+)|'([A-Z])'|([-/:. _])");
  private static final long MICROS_IN_DAY = 86_400_000_000L;
  private static final long FIRST = LocalDate.of(1600, 1, 1).toEpochDay() * MICROS_IN_DAY;
  private static final long END = LocalDate.of(10_000, 1, 1).toEpochDay() * MICROS_IN_DAY;

  /**
   * Empty unless it is made of yyyy, MM, dd, HH, mm, ss and SSS, each at most once, and literals.
   */
  public static Optional<TimePattern> of(String pattern) {
    StringBuilder letters = new StringBuilder();
    StringBuilder literals = new StringBuilder();
    Matcher part = PART.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = part.end()) {
      if (!part.region(at, pattern.length()).lookingAt() || pattern.contains("''")) {
        return Optional.empty();
      }
      String field = part.group(1);
      if (field != null && (!field.matches("yyyy|[MdHms]{2}|SSS") || letters.indexOf(field) >= 0)) {
        return Optional.empty();
      }
      letters.append(field == null ? "\0" : field);
      literals.append(field != null ? field : part.group(part.group(2) != null ? 2 : 3));
    }
    return Optional.of(new TimePattern(ascii(letters), ascii(literals)));
  }

  /** Whether it names a day, and then a time of day from its hour on, if any. */
  public boolean canParse() {
    String present = new String(letters, StandardCharsets.US_ASCII);
    int fields = (int) FIELDS.chars().filter(letter -> present.indexOf(letter) >= 0).count();
    // Spark reads a fraction of any length, so only a literal can tell where one starts.
    return fields >= 3
        && (!present.contains("S") || present.endsWith("\0SSS"))
        && FIELDS.chars().limit(fields).allMatch(letter -> present.indexOf(letter) >= 0);
  }

  public boolean format(long micros, ColumnBuilder result) {
    if (micros < FIRST || micros >= END) {
      return false;
    }
    int start = result.appendBlank(letters.length);
    byte[] bytes = result.bytes();
    int value = 0;
    for (int i = letters.length - 1; i >= 0; i--) {
      if (letters[i] != 0 && (i == letters.length - 1 || letters[i] != letters[i + 1])) {
        value = field(letters[i], micros);
      }
      bytes[start + i] = letters[i] == 0 ? literals[i] : (byte) ('0' + value % 10);
      value /= 10;
    }
    return true;
  }

  private static int field(byte letter, long micros) {
    return switch (letter) {
      case 'y' -> Dates.year(Times.day(micros));
      case 'M' -> Dates.month(Times.day(micros));
      case 'd' -> Dates.dayOfMonth(Times.day(micros));
      case 'H' -> Times.hour(micros);
      case 'm' -> Times.minute(micros);
      case 's' -> Times.second(micros);
      default -> (int) (Math.floorMod(micros, 1_000_000L) / 1000);
    };
  }

  public long parse(byte[] text, int start, int end) {
    if (end - start != letters.length) {
      return OTHER;
    }
    int[] fields = new int[FIELDS.length()];
    for (int i = 0; i < letters.length; i++) {
      int digit = text[start + i] - '0';
      if (letters[i] == 0 ? text[start + i] != literals[i] : digit < 0 || digit > 9) {
        return OTHER;
      } else if (letters[i] != 0) {
        int field = FIELDS.indexOf(letters[i]);
        fields[field] = 10 * fields[field] + digit;
      }
    }
    return microsOf(fields);
  }

  private static long microsOf(int[] fields) {
    int day = Dates.firstOfMonth(12 * fields[0] + fields[1] - 1) + fields[2] - 1;
    boolean valid =
        fields[0] >= 1600
            && Dates.month(day) == fields[1]
            && fields[3] < 24
            && fields[4] < 60
            && fields[5] < 60;
    long millis = ((fields[3] * 60L + fields[4]) * 60 + fields[5]) * 1000 + fields[6];
    return valid ? day * MICROS_IN_DAY + 1000 * millis : OTHER;
  }

  private static byte[] ascii(StringBuilder text) {
    return text.toString().getBytes(StandardCharsets.US_ASCII);
  }
}
