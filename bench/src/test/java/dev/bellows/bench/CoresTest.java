package dev.bellows.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoresTest {
  @TempDir Path root;

  @Test
  void allowedProcessorsOnSeparateCoresComeFirst() throws IOException {
    write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t1-5,8\n");
    for (int processor = 0; processor < 6; processor++) {
      write(
          "sys/devices/system/cpu/cpu" + processor + "/topology/thread_siblings_list",
          (processor & ~1) + "-" + (processor | 1) + "\n");
    }
    assertThat(Cores.choose(5, root)).containsExactly(1, 2, 4, 8, 3);
  }

  @Test
  void aHostWithNoMoreCoresThanAskedForConfinesNothing() throws IOException {
    assertThat(Cores.atMost(Runtime.getRuntime().availableProcessors()).commandPrefix()).isEmpty();
  }

  private void write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
