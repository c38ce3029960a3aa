package dev.bellows.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.Tools;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the bindings and the stand-in against NVIDIA's headers. */
class HeadersTest {
  /**
   * Compares each parameter with a width in bytes; a negative one is that of a pointer's target.
   */
  private static final String WIDTHS =
      """
      #include <cuda.h>
      #include <nvrtc.h>
      template <class T> constexpr int width = sizeof(T);
      template <class T> constexpr int pointee = -1;
      template <class T> constexpr int pointee<T*> = sizeof(T);
      template <> constexpr int pointee<const void*> = 1;
      template <class T, int expected> constexpr bool fits() {
        if constexpr (expected < 0) return pointee<T> == -expected;
        else return width<T> == expected;
      }
      template <int... expected, class Result, class... Parameters>
      constexpr bool takes(Result (*)(Parameters...)) {
        return sizeof(Result) == 4 && (fits<Parameters, expected>() && ...);
      }
      """;

  @Test
  void theStandInHasTheRealSignaturesAndConstants() {
    Tools.requireCompiler();
    String script = Tools.STAND_IN.resolve("check-signatures").toString();
    Tools.run(new ProcessBuilder(script, includeFolder()));
  }

  @Test
  void theBindingsHaveTheRealSymbolsAndWidths(@TempDir Path folder) throws IOException {
    Tools.requireCompiler();
    StringBuilder source = new StringBuilder(WIDTHS);
    for (Class<?> api : List.of(DriverApi.class, NvrtcApi.class)) {
      Arrays.stream(api.getDeclaredMethods()).map(HeadersTest::check).forEach(source::append);
    }
    Path file = Files.writeString(folder.resolve("bindings.cpp"), source);
    Tools.run(
        new ProcessBuilder(
            "g++", "-std=c++17", "-fsyntax-only", "-I", includeFolder(), file.toString()));
  }

  @Test
  void everyErrorAfterWhichTheHeaderDemandsARestartIsFatal() throws IOException {
    String header =
        Files.readString(Tools.inCudaHome("cuda.h")).replaceAll("\\s*\\n\\s*\\*? *", " ");
    Matcher error =
        Pattern.compile("must be terminated.{0,300}?CUDA_ERROR_\\w+ *= *(\\d+)").matcher(header);
    List<Integer> codes = error.results().map(match -> Integer.valueOf(match.group(1))).toList();
    assertThat(codes)
        .contains(700, 716)
        .allSatisfy(
            code -> assertThat(CudaException.of(code, "")).isInstanceOf(CudaException.Fatal.class));
  }

  @Test
  void theStickyErrorsHaveTheHeadersNamesAndCodes() throws IOException {
    String header = Files.readString(Tools.inCudaHome("cuda.h")).replaceAll(" +", " ");
    assertThat(StickyError.values())
        .allMatch(error -> header.contains(error.driverName() + " = " + error.code));
  }

  private static String includeFolder() {
    return Tools.inCudaHome("cuda.h").resolveSibling("").toString();
  }

  /** The header hides a legacy symbol behind a macro for its successor. */
  private static String check(Method method) {
    List<String> widths =
        Arrays.stream(method.getParameterTypes()).map(HeadersTest::width).toList();
    return """
        #ifdef NAME
        #error NAME is a legacy symbol
        #endif
        static_assert(takes<WIDTHS>(NAME), "NAME");
        """
        .replace("NAME", method.getName())
        .replace("WIDTHS", String.join(", ", widths));
  }

  private static String width(Class<?> type) {
    if (type.isArray()) {
      return "-" + width(type.getComponentType());
    }
    return type == byte.class ? "1" : type == int.class ? "4" : "8";
  }
}
