package dev.bellows.cli;

import dev.bellows.bench.Programs;
import dev.bellows.bench.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs commands in a JVM like the launcher's. The script itself would start a second build inside
 * the one that runs the tests.
 */
record Launcher(Path root, Path directory, Map<String, String> environment) {
  Outcome run(String... arguments) throws IOException, InterruptedException {
    Project checkout = Project.current();
    List<String> command = new ArrayList<>();
    command.add(Programs.ofJdk("java").toString());
    command.add("@" + checkout.root().resolve("cli/target/java.options"));
    command.add("-Dbellows.root=" + root);
    command.addAll(
        List.of(environment.getOrDefault("BELLOWS_JAVA_OPTIONS", Fixtures.QUICK_START).split(" ")));
    command.add("-cp");
    command.add(System.getProperty("java.class.path") + File.pathSeparator + checkout.pluginJar());
    command.add(Main.class.getName());
    command.addAll(List.of(arguments));
    ProcessBuilder process = new ProcessBuilder(command).directory(directory.toFile());
    process.environment().putAll(environment);
    return Outcome.of(process);
  }
}
