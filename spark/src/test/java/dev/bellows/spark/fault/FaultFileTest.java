package dev.bellows.spark.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.cuda.fault.FaultRule;
import dev.bellows.cuda.fault.FaultRule.Effect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultFileTest {
  private static final String RAPIDS_STYLE =
      """
      {"logLevel": 6, "seed": 7, "dynamic": true,
       "cudaRuntimeFaults": {"cudaMalloc": {"percent": 1}},
       "cudaDriverFaults": {
         "cuMemAlloc_v2": {"percent": 12.5, "injectionType": 2, "injectionType_comment": "a code",
                           "substituteReturnCode": 999, "interceptionCount": 3},
         "cuMemFreeAsync_ptsz": {"injectionType": 1, "executor": 4}}}
      """;

  @TempDir Path folder;

  @Test
  void readsTheRapidsFormatHoweverItWasSaved() throws IOException {
    FaultFile file = read(RAPIDS_STYLE);
    assertThat(file.rulesFor("1"))
        .containsExactly(
            new FaultRule("cuMemAlloc", "", 1, 12.5, 3, false, 0, Effect.RETURN_CODE, 999));
    assertThat(file.rulesFor("4")).hasSize(2);
    assertThat(List.of(file.seed(), file.dynamic(), file.logsEach()))
        .containsExactly(7L, true, false);
    assertThat(String.join("\n", file.warnings()))
        .contains("no calls of the CUDA runtime", "cuMemFreeAsync_ptsz has no effect");
    assertThat(read("\uFEFF" + RAPIDS_STYLE.replace("\n", "\r\n\r\n"))).isEqualTo(file);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                                    | the file must be an object
          {'seed': 1,}                                          | not JSON, at line 1
          {'seed': 1, 'seed': 2}                                | 'seed'
          {'Seed': 1}                                           | Seed is not one of
          {'dynamic': 'yes'}                                    | dynamic must be true or false
          {'cudaDriverFaults': []}                              | cudaDriverFaults must be an object
          {'cudaDriverFaults': {'launch': {}}}                  | cudaDriverFaults.launch is not the name
          {'cudaDriverFaults': {'*': {'percent': 101}}}         | cudaDriverFaults.*.percent must be from 0 to 100
          {'cudaDriverFaults': {'*': {'percent': '5%'}}}        | percent must be a number
          {'cudaDriverFaults': {'*': [{}, {'nthCall': 1.5}]}}   | *[1].nthCall must be a whole number
          {'cudaDriverFaults': {'*': {'injectionType': 3}}}     | injectionType must be from 0 to 2
          {'cudaDriverFaults': {'*': {'injectionType': 2}}}     | substituteReturnCode must be an error's code
          {'cudaDriverFaults': {'cuMemAlloc': {'kernel': 'a'}}} | kernel goes only with
          """)
  void aMistakeIsRefusedByItsKey(String text, String complaint) {
    assertThatThrownBy(() -> read(text.replace('\'', '"')))
        .hasMessageContainingAll("faults.json", complaint);
  }

  private FaultFile read(String text) throws IOException {
    return FaultFile.read(Files.writeString(folder.resolve("faults.json"), text));
  }
}
