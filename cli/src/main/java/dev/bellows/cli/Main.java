package dev.bellows.cli;

import static java.util.Objects.requireNonNull;

import dev.bellows.bench.Engine;
import dev.bellows.bench.learn.Subject;
import dev.bellows.bench.result.Errors;
import dev.bellows.bench.suite.Suite;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The launcher's commands that need a JVM. Those that only call Maven are in the script. */
@Command(
    name = "bellows",
    subcommands = {
      DemoCommand.class,
      SqlCommand.class,
      Main.Bench.class,
      DoctorCommand.class,
      QualifyCommand.class,
      TestTotals.class,
      TestCommand.class,
      PackCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Command(
      name = "bench",
      description = "Run a benchmark.",
      subcommands = {GpuCommand.class, MicroCommand.class})
  static final class Bench {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  private static CommandLine commandLine() {
    CommandLine commandLine = new CommandLine(new Main());
    for (Suite suite : Suite.values()) {
      requireNonNull(commandLine.getSubcommands().get("bench"))
          .addSubcommand(suite.toString(), SuiteCommand.of(suite));
    }
    for (Subject subject : Subject.values()) {
      requireNonNull(commandLine.getSubcommands().get("bench"))
          .addSubcommand(subject.toString(), LearningCommand.of(subject));
    }
    // A query may start with a comment, which looks like an option.
    requireNonNull(commandLine.getSubcommands().get("sql"))
        .setUnmatchedOptionsArePositionalParams(true);
    return commandLine
        .setExpandAtFiles(false)
        .registerConverter(Engine.class, Main::engine)
        .setParameterExceptionHandler((mistake, arguments) -> reject(mistake))
        .setExecutionExceptionHandler((failure, command, parsed) -> fail(failure));
  }

  private static Engine engine(String name) {
    return Arrays.stream(Engine.values())
        .filter(engine -> engine.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + name + "' is not one of " + Arrays.toString(Engine.values())));
  }

  private static int reject(ParameterException mistake) {
    System.err.println(mistake.getMessage());
    System.err.printf(
        "See ./%s --help%n", mistake.getCommandLine().getCommandSpec().qualifiedName());
    return CommandLine.ExitCode.USAGE;
  }

  private static int fail(Exception failure) throws Exception {
    if (System.getenv("BELLOWS_DEBUG") != null) {
      throw failure;
    }
    System.err.println(Errors.describe(failure));
    return CommandLine.ExitCode.SOFTWARE;
  }
}
