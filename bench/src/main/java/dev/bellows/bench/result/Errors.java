package dev.bellows.bench.result;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Failures in words for a user: Spark's message and its root cause, with no plan or stack. */
public final class Errors {
  private Errors() {}

  public static String describe(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    // Spark wraps a task's error in others that have no error class and repeat its stack trace.
    Throwable shown = chain.stream().filter(Errors::hasErrorClass).findFirst().orElse(failure);
    String message = message(shown);
    String rootMessage = message(chain.get(chain.size() - 1));
    return message.contains(rootMessage) ? message : message + "\nCaused by: " + rootMessage;
  }

  private static boolean hasErrorClass(Throwable failure) {
    return failure instanceof SparkThrowable spark && spark.getCondition() != null;
  }

  private static String message(Throwable failure) {
    if (failure instanceof AnalysisException analysis && !(failure instanceof ParseException)) {
      return analysis.getSimpleMessage();
    }
    String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return message
        .lines()
        .takeWhile(line -> !line.startsWith("\tat "))
        .collect(joining("\n"))
        .strip();
  }
}
