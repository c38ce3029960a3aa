package dev.bellows.cuda.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.TestCard;
import dev.bellows.cuda.work.Job;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How jobs share a card's memory. */
@Tag("gpu")
class SharingTest {
  private static final int SIZE = 8 << 20;

  private final CudaDevice device = TestCard.withMemory(SIZE);
  private final Object source = new Object();
  private int uploads;

  @Test
  void aSharedTableIsUploadedOnceUntilMemoryRunsShort() {
    useSharedTable();
    useSharedTable();
    assertThat(uploads).isEqualTo(1);
    device.runJob(0, Duration.ZERO, job -> job.allocate(SIZE));
    useSharedTable();
    assertThat(uploads).isEqualTo(2);
    assertThat(device.bytesInUse()).isZero();
  }

  @Test
  void aSharedTableThatIsInUseIsNotSpilled() {
    Declined declined =
        catchThrowableOfType(
            Declined.class,
            () -> device.runJob(0, Duration.ZERO, job -> share(job) + job.allocate(SIZE)));
    assertThat(declined.reason()).isEqualTo(Reason.MEMORY);
    assertThat(device.bytesInUse()).isZero();
  }

  @Test
  void aJobIsAdmittedOnlyIfItsMemoryIsNotSpokenFor() {
    assertThat(secondJobBeside(SIZE / 2)).isTrue();
    assertThat(catchThrowableOfType(Declined.class, () -> secondJobBeside(SIZE / 2 + 1)).reason())
        .isEqualTo(Reason.WAITING);
    assertThat(device.<Boolean>runJob(2L * SIZE, Duration.ZERO, alone -> true)).isTrue();
  }

  private boolean secondJobBeside(long promised) {
    return device.runJob(
        promised, Duration.ZERO, first -> device.runJob(SIZE / 2, Duration.ZERO, second -> true));
  }

  private void useSharedTable() {
    assertThat(device.<Long>runJob(0, Duration.ZERO, job -> job.read(share(job)))).isEqualTo(-1);
  }

  private long share(Job job) {
    Supplier<Long> upload =
        () -> {
          uploads++;
          return job.allocateFilled(SIZE / 2, 0xFF);
        };
    return job.share(source, 0, Long.class, upload, address -> new long[] {address});
  }
}
