package dev.bellows.cli;

import dev.bellows.bench.Programs;
import dev.bellows.bench.Project;
import dev.bellows.cli.pack.Kit;
import dev.bellows.cli.pack.Rehearsal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Rehearses the commands of a kit, and packs what they need. */
@Command(
    name = "pack",
    description =
        "Pack test --gpu, bench gpu and doctor for a Linux x86-64 host with no Java and no network.")
final class PackCommand implements Callable<Integer> {
  private static final int LIMIT_MEBIBYTES = 60;
  private static final long HEAP_MEBIBYTES = 3072;

  @Parameters(paramLabel = "OUT.tar.xz", description = "The archive to write.")
  Path archive = Path.of("");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Project project = Project.current();
    checkHost(project);
    Path work = project.root().resolve("cli/target/pack");
    FileUtils.deleteDirectory(work.toFile());
    HostCard card = HostCard.buildStandIn(project);
    Rehearsal rehearsal =
        new Rehearsal(launcher(project), work.resolve("rehearsal"), card.environment());
    List<String> failures = rehearsal.run();
    Kit kit = new Kit(project, work.resolve("kit"));
    kit.assemble(rehearsal.loadedClasses());
    kit.compress(archive.toAbsolutePath());
    failures.forEach(
        failure -> System.err.println("The kit may lack classes, as rehearsing " + failure));
    return isSmallEnough() && failures.isEmpty() ? 0 : 1;
  }

  /** The script itself would build again if a source changed meanwhile. */
  private static List<String> launcher(Project project) {
    List<String> options =
        List.of(
            "@" + project.root().resolve("cli/target/java.options"),
            "-Dbellows.root=" + project.root());
    return Programs.java(HEAP_MEBIBYTES, options, project.classPathWithPlugin(), Main.class);
  }

  private void checkHost(Project project) throws IOException {
    if (project.isKit()) {
      throw new IOException("pack runs from a checkout, not from a kit.");
    }
    if (!System.getProperty("os.name").equals("Linux")
        || !System.getProperty("os.arch").equals("amd64")) {
      throw new IOException("pack copies this host's Java, so it needs Linux on x86-64.");
    }
    if (Programs.find("xz", Programs.folders("PATH")).isEmpty()) {
      throw new IOException("pack needs xz on PATH.");
    }
    if (!Files.exists(Programs.ofJdk("jlink"))) {
      throw new IOException("pack needs jlink. Point JAVA_HOME at a full JDK.");
    }
    if (Files.isDirectory(archive)
        || !Files.isDirectory(archive.toAbsolutePath().resolveSibling("."))) {
      throw new IOException(archive + " is not the name of a file in a folder that exists.");
    }
  }

  private boolean isSmallEnough() throws IOException {
    double mebibytes = Files.size(archive) / 0x1p20;
    System.out.printf(Locale.ROOT, "%s: %.1f MiB%n", archive, mebibytes);
    if (mebibytes >= LIMIT_MEBIBYTES) {
      System.err.println("The archive must be under " + LIMIT_MEBIBYTES + " MiB.");
    }
    return mebibytes < LIMIT_MEBIBYTES;
  }
}
