package dev.bellows.spark.fault;

import static org.assertj.core.api.Assertions.assertThat;

import ai.rapids.cudf.CudaException;
import dev.bellows.spark.interop.Scala;
import java.util.List;
import org.apache.spark.ExceptionFailure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignFaultsTest {
  private static final String STICKY =
      "CUDA error encountered at: a.cu:1: 700 cudaErrorIllegalAddress";

  @ParameterizedTest
  @CsvSource({
    "214 cudaErrorECCUncorrectable, 214",
    "cudaErrorLaunchFailure, 719",
    "CUDA_ERROR_MISALIGNED_ADDRESS, 716",
    "an illegal memory access was encountered, 700",
    "2 cudaErrorMemoryAllocation out of memory, 0",
    "700 rows, 0"
  })
  void aLibrarysMessageNamesTheError(String message, int code) {
    assertThat(codeIn(new CudaException(message), 1)).isEqualTo(code);
    assertThat(codeIn(new CudaException(message) {}, 1)).isEqualTo(code);
  }

  @Test
  void theSameWordsInAnotherTypeAreOnlyData() {
    assertThat(codeIn(new NumberFormatException("ai.rapids.cudf.CudfException: " + STICKY), 5))
        .isZero();
  }

  @Test
  void causesAndSuppressedErrorsAreSearchedToTheDepth() {
    Exception middle = new IllegalStateException();
    middle.addSuppressed(new CudaException(STICKY));
    Exception top = new RuntimeException(middle);
    assertThat(codeIn(top, 3)).isEqualTo(700);
    assertThat(codeIn(top, 2)).isZero();
  }

  @Test
  void aCycleEndsTheSearch() {
    Exception first = new RuntimeException();
    Exception second = new RuntimeException(first);
    first.initCause(second);
    first.addSuppressed(second);
    assertThat(codeIn(first, Integer.MAX_VALUE)).isZero();
  }

  @Test
  void anErrorThatSparkCouldNotSerializeIsKnownByItsName() {
    ExceptionFailure failure =
        new ExceptionFailure(new CudaException(STICKY), Scala.seq(List.of()), false);
    assertThat(ForeignFaults.in(failure, 1)).isPresent();
    assertThat(ForeignFaults.in(failure, 0)).isEmpty();
  }

  private static int codeIn(Throwable error, int depth) {
    return ForeignFaults.in(error, depth).map(found -> found.code()).orElse(0);
  }
}
