package dev.bellows.spark.learn.gang;

import dev.bellows.spark.fault.DriverFaults;
import dev.bellows.spark.interop.Serial;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.runtime.BoxedUnit;

/**
 * The driver's end of a gang's work, reached through Spark's own RPC. Workers meet here, as Spark's
 * {@code allGather} takes a second, and ask the job's questions. Only the latest attempt is heard.
 */
final class Desk implements RpcEndpoint, AutoCloseable {
  final String name = "bellows-gang-" + UUID.randomUUID();

  private final RpcEnv rpc;
  private final Function<Object, Object> service;
  private final RpcEndpointRef self;
  private final Map<Integer, Waiting> waiting = new TreeMap<>();
  private long attempt = -1;
  private int attempts;
  private long lastHeard = System.nanoTime();
  private @Nullable Trouble trouble;

  /** Attempts are ordered by launch, and then by Spark's attempt at the stage. */
  record Letter(long attempt, Object content) implements Serializable {}

  /** Is answered, once all workers have sent one, with a {@link Meeting}. */
  record Meet(int worker, int workers, String note) implements Serializable {}

  /** {@code suspects} are the cards that a retry must keep off. */
  record Meeting(List<String> notes, Set<String> suspects) implements Serializable {}

  /** A final one is the input's fault. */
  record Trouble(String message, boolean isFinal) implements Serializable {}

  private record Waiting(String note, RpcCallContext caller) {}

  Desk(RpcEnv rpc, Function<Object, Object> service) {
    this.rpc = rpc;
    this.service = service;
    self = rpc.setupEndpoint(name, this);
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpc;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext caller) {
    return scala.PartialFunction$.MODULE$.fromFunction(
        bytes -> {
          hear(Serial.read((byte[]) bytes), caller);
          return BoxedUnit.UNIT;
        });
  }

  /** From now on, earlier launches are not heard. */
  synchronized void expect(long firstAttempt) {
    begin(firstAttempt - 1);
    trouble = null;
  }

  synchronized Optional<Trouble> trouble() {
    return Optional.ofNullable(trouble);
  }

  synchronized Duration silence() {
    return Duration.ofNanos(System.nanoTime() - lastHeard);
  }

  /** How many workers are waiting for others. */
  synchronized int present() {
    return waiting.size();
  }

  @Override
  public synchronized void close() {
    begin(Long.MAX_VALUE);
    rpc.stop(self);
  }

  private synchronized void hear(Letter letter, RpcCallContext caller) {
    if (letter.attempt < attempt) {
      caller.sendFailure(superseded());
      return;
    } else if (letter.attempt > attempt) {
      begin(letter.attempt);
      attempts++;
    }
    lastHeard = System.nanoTime();
    if (letter.content instanceof Meet meet) {
      meet(meet, caller);
    } else if (letter.content instanceof Trouble news) {
      trouble = trouble == null || (news.isFinal && !trouble.isFinal) ? news : trouble;
      caller.reply(Serial.write(true));
    } else {
      caller.reply(Serial.write(service.apply(letter.content)));
    }
  }

  private void meet(Meet meet, RpcCallContext caller) {
    waiting.put(meet.worker, new Waiting(meet.note, caller));
    if (waiting.size() == meet.workers) {
      List<String> notes = waiting.values().stream().map(Waiting::note).toList();
      byte[] answer =
          Serial.write(new Meeting(notes, attempts > 1 ? DriverFaults.suspectCards() : Set.of()));
      waiting.values().forEach(one -> one.caller.reply(answer));
      waiting.clear();
    }
  }

  private void begin(long next) {
    attempt = next;
    lastHeard = System.nanoTime();
    waiting.values().forEach(one -> one.caller.sendFailure(superseded()));
    waiting.clear();
  }

  private static Exception superseded() {
    return new IllegalStateException("A later attempt has taken over the work");
  }
}
