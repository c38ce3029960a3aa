package dev.bellows.cuda;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.Gpus.Found;
import dev.bellows.cuda.Gpus.Missing;
import dev.bellows.cuda.driver.Libraries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpusTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path root;

  /** Run in a new JVM. */
  static final class Open {
    private Open() {}

    public static void main(String[] arguments) {
      System.out.println(((Found) Gpus.open(GpuOptions.defaults())).device().name());
    }
  }

  /** Run in a new JVM. */
  static final class FindUnder {
    private FindUnder() {}

    public static void main(String[] arguments) {
      System.out.println(
          Gpus.open(GpuOptions.defaults().with(new Libraries(Map.of(), Path.of(arguments[0])))));
    }
  }

  @Test
  void theLibraryPathAloneSelectsTheStandIn() {
    ProcessBuilder java = java(CLASS_PATH, Open.class);
    java.environment().put("LD_LIBRARY_PATH", StandIn.folder().toString());
    java.environment().put("BELLOWS_STAND_IN_NAME", "Tesla K40m");
    assertThat(Tools.run(java)).endsWith("Tesla K40m");
  }

  @Test
  void aHostWithNoDriverNeverTouchesJna() {
    String withoutJna =
        Arrays.stream(CLASS_PATH.split(File.pathSeparator))
            .filter(entry -> !new File(entry).getName().startsWith("jna-"))
            .collect(joining(File.pathSeparator));
    assertThat(withoutJna).isNotEqualTo(CLASS_PATH);
    assertThat(Tools.run(java(withoutJna, FindUnder.class)))
        .contains("no NVIDIA driver", "libcuda.so.1", "LD_LIBRARY_PATH");
  }

  @Test
  void namesADriverThatCannotBeLoaded() throws IOException {
    Path driver = create("libcuda.so.1");
    assertThat(reason(Map.of("LD_LIBRARY_PATH", root.toString())))
        .contains(driver.toString(), "cannot be loaded");
  }

  @Test
  void saysWhenNoCardIsVisible() {
    Map<String, String> environment = driverOnly();
    assertThat(StandIn.withSettings(Map.of("CUDA_VISIBLE_DEVICES", ""), () -> reason(environment)))
        .contains("no usable card", "CUDA_ERROR_NO_DEVICE", "nvidia-smi");
  }

  @Test
  void saysHowToGetNvrtcAndWhyACopyWasRejected() throws IOException {
    Path broken = create("usr/local/cuda/lib64/libnvrtc.so.13");
    assertThat(reason(driverOnly())).contains("no NVRTC", "cuda-nvrtc", broken + " cannot be used");
  }

  @Test
  void passesOverABrokenNvrtc() throws IOException {
    Path broken = create("libnvrtc.so");
    String path = broken.getParent() + ":" + StandIn.folder();
    assertThat(open(Map.of("LD_LIBRARY_PATH", path), root)).isInstanceOf(Found.class);
  }

  @ParameterizedTest
  @CsvSource({
    "LD_LIBRARY_PATH, libs, libs/libnvrtc.so",
    "CUDA_HOME, toolkit, toolkit/lib64/libnvrtc.so.12",
    "BELLOWS_CUDA_HOME, prefix, prefix/lib/libnvrtc.so.13",
    "CONDA_PREFIX, conda, conda/lib/libnvrtc.so.13",
    "VIRTUAL_ENV, env, env/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
    "PYSPARK_PYTHON, env/bin/python, env/lib/python3/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
    "UNRELATED, none, usr/local/cuda-13.0/lib64/libnvrtc.so.13",
    "UNRELATED, none, usr/lib/x86_64-linux-gnu/libnvrtc.so.12"
  })
  void findsNvrtcWhereUsersInstallIt(String variable, String value, String file)
      throws IOException {
    Path library = create(file);
    Libraries libraries = new Libraries(Map.of(variable, root.resolve(value).toString()), root);
    assertThat(libraries.compilers()).containsExactly(library);
  }

  @Test
  void leavesAnInstalledDriverToTheSystemsLoader() throws IOException {
    create("dev/nvidiactl");
    assertThat(new Libraries(Map.of(), root).driver()).contains("libcuda.so.1");
  }

  private static Map<String, String> driverOnly() {
    return Map.of("LD_LIBRARY_PATH", StandIn.newDriver().resolveSibling("").toString());
  }

  private String reason(Map<String, String> environment) {
    return ((Missing) open(environment, root)).reason();
  }

  private Path create(String file) throws IOException {
    Path path = root.resolve(file);
    Files.createDirectories(path.getParent());
    return Files.createFile(path);
  }

  private ProcessBuilder java(String classPath, Class<?> main) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(java, "-cp", classPath, main.getName(), root.toString());
  }

  private static Gpus.Result open(Map<String, String> environment, Path root) {
    return Gpus.open(GpuOptions.defaults().with(new Libraries(environment, root)));
  }
}
