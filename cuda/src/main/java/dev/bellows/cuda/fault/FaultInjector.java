package dev.bellows.cuda.fault;

import dev.bellows.cuda.Background;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.driver.Interceptor;
import dev.bellows.cuda.driver.StickyError;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the driver's calls fail by rule. A sticky code stays, as it would in the driver. */
public final class FaultInjector implements Interceptor {
  private static final Logger LOG = System.getLogger(FaultInjector.class.getName());

  /** A rule that names one of these can only be meant for start-up. */
  private static final Pattern START_UP_FUNCTIONS =
      Pattern.compile("cu(Init|Driver|Device|MemGetInfo).*");

  private final LongAdder injected = new LongAdder();
  private volatile int stickyCode;
  private volatile @Nullable Traps traps;
  private Map<String, List<Counted>> byFunction = Map.of();
  private SplittableRandom random = new SplittableRandom(0);
  private boolean logs;

  private static final class Counted {
    final FaultRule rule;
    long calls;
    long faults;

    Counted(FaultRule rule) {
      this.rule = rule;
    }
  }

  /** All counts start again. */
  public synchronized void setRules(List<FaultRule> rules, long seed, boolean logsEach) {
    byFunction =
        rules.stream().map(Counted::new).collect(Collectors.groupingBy(one -> one.rule.function()));
    random = new SplittableRandom(seed);
    logs = logsEach;
  }

  /** Ends start-up. */
  public void arm(CudaDevice device) {
    traps = new Traps(device);
  }

  public long injected() {
    return injected.sum();
  }

  @Override
  public int call(String function, String kernel, IntSupplier real) {
    FaultRule rule = stickyCode == 0 ? choose(function, kernel) : null;
    if (rule != null) {
      injected.increment();
      Background.pause(Duration.ofMillis(rule.delayMillis()));
      int code = codeAfter(rule);
      if (StickyError.of(code).isPresent()) {
        stickyCode = code;
      } else if (code != 0) {
        return code;
      }
    }
    return stickyCode == 0 ? real.getAsInt() : stickyCode;
  }

  /** A function's own rules take the place of those for any function. */
  private synchronized @Nullable FaultRule choose(String function, String kernel) {
    for (Counted one :
        byFunction.getOrDefault(
            function, byFunction.getOrDefault(FaultRule.ANY_FUNCTION, List.of()))) {
      FaultRule rule = one.rule;
      boolean armed =
          traps != null
              || rule.duringStartUp()
              || START_UP_FUNCTIONS.matcher(rule.function()).matches();
      if (armed
          && rule.suits(kernel)
          && ++one.calls >= rule.nthCall()
          && one.faults < rule.count()
          && random.nextDouble(100) < rule.percent()) {
        one.faults++;
        LOG.log(
            logs ? Level.WARNING : Level.DEBUG,
            "Injecting a fault into {0} {1}: {2}",
            function,
            kernel,
            rule);
        return rule;
      }
    }
    return null;
  }

  /** Before there is a card to trap on, a trap's error stands in for it. */
  private int codeAfter(FaultRule rule) {
    Traps card = traps;
    return switch (rule.effect()) {
      case TRAP -> card == null ? StickyError.LAUNCH_FAILED.code : card.spring("inject_trap");
      case ASSERT -> card == null ? StickyError.ASSERT.code : card.spring("inject_assert");
      case RETURN_CODE -> rule.code();
      case ONLY_DELAY -> 0;
    };
  }
}
