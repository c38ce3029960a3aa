package dev.bellows.spark.learn.gang;

import dev.bellows.engine.compute.Failure;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Serial;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcTimeout;
import org.apache.spark.util.RpcUtils;
import scala.jdk.javaapi.DurationConverters;
import scala.jdk.javaapi.FutureConverters;

/** A worker's line to the driver's {@link Desk}. A killed task stops waiting on it. */
final class Line {
  private static final Duration TICK = Duration.ofMillis(100);

  private final RpcEndpointRef desk;
  private final long attempt;
  private final TaskContext task;
  private final RpcTimeout timeout;

  Line(String deskName, long attempt, TaskContext task, Duration timeout) {
    SparkEnv environment = SparkEnv.get();
    desk = RpcUtils.makeDriverRef(deskName, environment.conf(), environment.rpcEnv());
    this.attempt = attempt;
    this.task = task;
    this.timeout = new RpcTimeout(DurationConverters.toScala(timeout), Settings.ML_TIMEOUT);
  }

  <T> T ask(Object question, Class<T> answered) {
    Future<byte[]> answer =
        FutureConverters.asJava(
                desk.<byte[]>ask(
                    Serial.write(new Desk.Letter(attempt, question)),
                    timeout,
                    Scala.tag(byte[].class)))
            .toCompletableFuture();
    while (true) {
      try {
        return answered.cast(Serial.read(answer.get(TICK.toMillis(), TimeUnit.MILLISECONDS)));
      } catch (TimeoutException e) {
        task.killTaskIfInterrupted();
      } catch (InterruptedException | ExecutionException e) {
        task.killTaskIfInterrupted();
        throw Failure.rethrow(e);
      }
    }
  }
}
