package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.TestCard;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("gpu")
class SelfCheckTest {
  @Test
  void aSoundCardPasses() {
    assertThat(SelfCheck.problems(TestCard.device())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "decodePages, Parquet pages",
    "compute, filter and project",
    "match, join",
    "filter, join filter",
    "sort, sort",
    "decodeRows, rows"
  })
  void aCardThatLosesARowIsCaught(String operation, String family) {
    Device faulty =
        around(
            Device.class,
            TestCard.device(),
            (method, arguments) -> {
              if (method.equals("run")) {
                @SuppressWarnings("unchecked")
                Function<Work, Object> job = (Function<Work, Object>) arguments[2];
                arguments[2] = job.<Work>compose(work -> losingARow(work, operation));
              }
              return result -> result;
            });
    assertThat(SelfCheck.problems(faulty, () -> false))
        .contains(family + " gave other results than the CPU");
  }

  private static Work losingARow(Work work, String operation) {
    return around(
        Work.class,
        work,
        (method, arguments) ->
            result ->
                method.equals(operation) && result instanceof Table table
                    ? table.head(Math.max(0, table.rows() - 1))
                    : result);
  }

  /** The advice may change a call's arguments, and says what becomes of its result. */
  private static <T> T around(
      Class<T> type, T target, BiFunction<String, Object[], UnaryOperator<Object>> advice) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return advice
                .apply(method.getName(), arguments)
                .apply(method.invoke(target, arguments));
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
