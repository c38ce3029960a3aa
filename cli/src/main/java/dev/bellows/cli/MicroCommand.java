package dev.bellows.cli;

import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs the JMH benchmarks. */
@Command(
    name = "micro",
    description =
        "Time decoding, hash tables, sorts, shuffles and row conversion, beside memory's bandwidth.")
final class MicroCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "REGEX",
      description = "Such as Hashing or Sorting.byString. Default: all.")
  String names = ".";

  @Override
  public Integer call() throws RunnerException {
    try {
      new Runner(new OptionsBuilder().include(names).shouldFailOnError(true).build()).run();
    } catch (NoBenchmarksException e) {
      throw new IllegalArgumentException("No benchmark's name matches '" + names + "'.");
    }
    return 0;
  }
}
