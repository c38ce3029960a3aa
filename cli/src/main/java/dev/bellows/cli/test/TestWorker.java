package dev.bellows.cli.test;

import static org.junit.platform.engine.discovery.ClassNameFilter.includeClassNamePatterns;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;
import static org.junit.platform.launcher.TagFilter.includeTags;

import dev.bellows.bench.result.Execution;
import dev.bellows.cli.test.Verdict.Kind;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one module's tests in this JVM, and prints a {@link Verdict} for each. */
public final class TestWorker implements TestExecutionListener {
  private final Map<TestIdentifier, Long> startNanos = new ConcurrentHashMap<>();

  private TestWorker() {}

  /** Takes the folder of the classes, a tag expression, and a pattern to find in their names. */
  public static void main(String[] arguments) {
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClasspathRoots(Set.of(Path.of(arguments[0]))))
                .filters(includeTags(arguments[1]))
                .filters(includeClassNamePatterns(".*(?:" + arguments[2] + ").*"))
                .build(),
            new TestWorker());
    report(Kind.END, "");
    // A Spark that a test left running would keep the JVM alive.
    System.exit(0);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.getSource().orElse(null) instanceof ClassSource) {
      startNanos.put(test, System.nanoTime());
      System.out.println("Running " + name(test));
    }
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    report(Kind.SKIPPED, reason);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL -> {
        if (test.isTest()) {
          report(Kind.PASSED, name(test));
        }
      }
      case ABORTED ->
          report(
              Kind.SKIPPED,
              result
                  .getThrowable()
                  .map(Throwable::getMessage)
                  .orElse("no reason given")
                  .replaceFirst("^Assumption failed: ", ""));
      case FAILED -> {
        System.out.println("FAILED " + name(test));
        result.getThrowable().ifPresent(failure -> failure.printStackTrace(System.out));
        report(Kind.FAILED, name(test));
      }
    }
    Long start = startNanos.remove(test);
    if (start != null) {
      System.out.printf(Locale.ROOT, "%s took %.1f s%n", name(test), Execution.secondsSince(start));
    }
  }

  private static String name(TestIdentifier test) {
    if (test.getSource().orElse(null) instanceof MethodSource method) {
      boolean named = test.getDisplayName().startsWith(method.getMethodName());
      return method.getJavaClass().getSimpleName()
          + "."
          + (named ? "" : method.getMethodName() + " ")
          + test.getDisplayName();
    }
    return test.getDisplayName();
  }

  private static void report(Kind kind, String detail) {
    System.out.println(new Verdict(kind, detail).line());
  }
}
