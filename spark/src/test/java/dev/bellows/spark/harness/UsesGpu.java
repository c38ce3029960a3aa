package dev.bellows.spark.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.TestCard;
import dev.bellows.spark.Settings;
import dev.bellows.spark.gpu.ExecutorGpu;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The shared Spark runs with {@code device=gpu}, so these classes come last. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Order(Order.DEFAULT + 2)
@Tag("gpu")
@ExtendWith(UsesGpu.Card.class)
public @interface UsesGpu {
  /** Every test must leave the card sound, and its memory free. */
  final class Card implements BeforeAllCallback, AfterEachCallback {
    public static Map<String, String> settings() {
      return Map.of(
          Settings.DEVICE,
          "gpu",
          Settings.LIBRARY_PATH,
          TestCard.libraryPath(),
          Settings.KERNEL_CACHE,
          TestCard.kernelCache().toString());
    }

    @Override
    public void beforeAll(ExtensionContext context) {
      SharedSpark.require(settings());
    }

    @Override
    public void afterEach(ExtensionContext context) {
      // The other tasks of a failed query may still be ending.
      long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
      CudaDevice device = ExecutorGpu.get().device().orElseThrow();
      while (device.bytesInUse() > 0 && System.nanoTime() < deadline) {
        LockSupport.parkNanos(1_000_000);
      }
      assertThat(device.bytesInUse()).isZero();
    }
  }
}
