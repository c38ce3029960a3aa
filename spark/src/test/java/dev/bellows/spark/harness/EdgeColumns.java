package dev.bellows.spark.harness;

import java.util.ArrayList;
import java.util.List;

/**
 * Two columns of each flat type, as SQL over a row's {@code id}. Each mixes nulls, edge values,
 * small values that often meet, and values from the whole range, chosen by a seeded hash.
 */
final class EdgeColumns {
  private static final String SMALL = "# % 9";
  private static final String FLOATING_EDGES =
      "'NaN', '-0.0', '0.0', 'Infinity', '-Infinity', '0.5', '-1.5', '1.4E-45', '3.4028235E38',"
          + " '4.9E-324', '1.7976931348623157E308', '2147483648', '-2147483648.5', '127.9',"
          + " '9223372036854775807', '-9223372036854775808', '16777217'";
  private static final String TEXT_EDGES =
      "'', ' ', 'a', 'A', 'ab', 'abc', 'abcdefg', 'abcdefgh', 'abcdefghi', 'é', 'añb', '日本語',"
          + " '😀a😀', '12', 'a%b', 'a\\nb', 'a\\u0000', repeat('ab', 150), repeat('ab', 150) || 'c',"
          + " string(x'ff'), string(x'6180c062'), string(x'eda08061')";

  private final List<String> columns = new ArrayList<>();

  private EdgeColumns() {}

  static String selectList() {
    EdgeColumns all = new EdgeColumns();
    all.add("boolean", "boolean", "true, false", "# > 0", "# > 0");
    all.addInteger("byte", Byte.MAX_VALUE);
    all.addInteger("short", Short.MAX_VALUE);
    all.addInteger("int", Integer.MAX_VALUE);
    all.addInteger("long", Long.MAX_VALUE);
    all.add("float", "float", FLOATING_EDGES, SMALL, "shiftright(#, int(# & 63)) / 7");
    all.add("double", "double", FLOATING_EDGES, SMALL, "shiftright(#, int(# & 63)) / 7");
    all.addDecimal("digit", 1, 0);
    all.addDecimal("money", 9, 2);
    all.addDecimal("narrow", 18, 4);
    all.addDecimal("border", 19, 0);
    all.addDecimal("wide", 38, 6);
    all.addDecimal("fraction", 38, 38);
    all.add("string", "string", TEXT_EDGES, SMALL, "'a' || (# % 30) || 'éb'");
    all.add("binary", "binary", TEXT_EDGES, "string(# % 9)", "unhex(hex(#))");
    all.add(
        "date",
        "date",
        "'0001-01-01', '1582-10-10', '1900-02-28', '2000-02-29', '1969-12-31', '9999-12-31'",
        "date_from_unix_date(int(# % 9))",
        "date_from_unix_date(int(# % 700000))");
    all.add(
        "timestamp",
        "timestamp",
        "'0001-01-01', '1969-12-31 23:59:59.999999', '9999-12-31 23:59:59.999999'",
        "timestamp_micros(# % 9)",
        "timestamp_micros(# % 9000000000000000)");
    return String.join(", ", all.columns);
  }

  private void addInteger(String type, long maximum) {
    String edges = "'0', '-1', '%d', '%d', '%d'".formatted(maximum, -maximum, -maximum - 1);
    add(type, type, edges, SMALL, "shiftright(#, int(# & 63))");
  }

  private void addDecimal(String name, int precision, int scale) {
    List<String> edges = new ArrayList<>();
    for (String unscaled :
        List.of(
            "1",
            "5",
            "9".repeat(precision),
            "9223372036854775807",
            "9223372036854775808",
            "18446744073709551616")) {
      if (unscaled.length() <= precision) {
        edges.add("'%1$sE-%2$d', '-%1$sE-%2$d'".formatted(unscaled, scale));
      }
    }
    String any = "left(# || abs(# div 7), int(pmod(#, %d)) + 1) || 'E-%d'";
    String type = "decimal(%d, %d)".formatted(precision, scale);
    add(name, type, String.join(", ", edges), SMALL, any.formatted(precision, scale));
  }

  /** A {@code #} stands for 64 random bits. */
  private void add(String name, String type, String edges, String small, String any) {
    String template =
        """
        CASE WHEN pmod(hash(#), 10) < 1 THEN NULL
          WHEN pmod(hash(#), 10) < 4
            THEN cast(array(%2$s)[int(pmod(#, size(array(%2$s))))] AS %1$s)
          WHEN pmod(hash(#), 10) < 7 THEN cast(%3$s AS %1$s)
          ELSE cast(%4$s AS %1$s) END
        """
            .formatted(type, edges, small, any);
    for (String column : List.of(name + 1, name + 2)) {
      columns.add(template.replace("#", "xxhash64(id, '" + column + "')") + " AS " + column);
    }
  }
}
