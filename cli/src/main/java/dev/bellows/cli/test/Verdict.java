package dev.bellows.cli.test;

/**
 * What a JVM of tests reports after each one.
 *
 * @param detail the test's name, or the reason why it was skipped
 */
record Verdict(Kind kind, String detail) {
  /** Marks a verdict among whatever else the JVM prints. */
  static final String PREFIX = "test-verdict ";

  enum Kind {
    PASSED,
    FAILED,
    SKIPPED,
    /** Follows the last test, and so tells a finished JVM from one that exited early. */
    END
  }

  static Verdict parse(String line) {
    String[] fields = line.substring(line.indexOf(PREFIX) + PREFIX.length()).split(" ", 2);
    return new Verdict(Kind.valueOf(fields[0]), fields[1]);
  }

  String line() {
    return PREFIX + kind + " " + detail.replaceAll("\\R", " ");
  }

  void addTo(Tally tally) {
    switch (kind) {
      case PASSED -> tally.pass();
      case FAILED -> tally.fail(detail);
      case SKIPPED -> tally.skip(detail);
      case END -> {}
    }
  }
}
