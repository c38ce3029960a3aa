package dev.bellows.cli;

import dev.bellows.bench.Project;
import dev.bellows.cli.test.DeviceTests;
import dev.bellows.cli.test.Sanitizer;
import dev.bellows.cli.test.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of {@code test --gpu}. The launcher gives every other test to Maven. */
@Command(
    name = "test",
    sortOptions = false,
    description = "Run the tests tagged gpu on the real card, or else on the stand-in.")
final class TestCommand implements Callable<Integer> {
  @Option(names = "--gpu", required = true, description = "Run the device tests.")
  boolean gpu;

  @Option(names = "--all", description = "Add the long ones.")
  boolean all;

  @Option(
      names = "--sanitizer",
      description = "Run them under compute-sanitizer, but for those tagged noSanitizer.")
  boolean sanitized;

  @Option(
      names = "--modules",
      split = ",",
      paramLabel = "NAME",
      description = "Some of cuda, engine, parquet and spark. Default: all.")
  List<String> modules = new ArrayList<>(DeviceTests.MODULES);

  @Option(
      names = "--classes",
      paramLabel = "REGEX",
      description = "Only the test classes whose names hold a match.")
  Pattern classes = Pattern.compile("");

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!DeviceTests.MODULES.containsAll(modules)) {
      throw new IllegalArgumentException("--modules takes some of " + DeviceTests.MODULES + ".");
    }
    Optional<HostCard> found = HostCard.current();
    Sanitizer sanitizer = sanitized ? sanitizerFor(found) : null;
    HostCard card = found.isPresent() ? found.get() : HostCard.buildStandIn(Project.current());
    String where = " on " + card.description() + (sanitized ? ", under compute-sanitizer" : "");
    DeviceTests tests =
        new DeviceTests(Project.current(), card.environment(), classes, all, sanitizer);
    System.out.println("Running the device tests" + where + "; logs go to " + tests.logFolder());
    Tally tally = tests.run(modules.stream().distinct().toList());
    tally.print(System.out, where);
    return tally.isSuccess() ? 0 : 1;
  }

  private static Sanitizer sanitizerFor(Optional<HostCard> card) throws IOException {
    if (card.filter(HostCard::isReal).isEmpty()) {
      throw new IOException(
          "--sanitizer needs a real card, and "
              + (card.isEmpty()
                  ? "this host has no NVIDIA driver."
                  : "the stand-in is on LD_LIBRARY_PATH."));
    }
    return Sanitizer.find();
  }
}
