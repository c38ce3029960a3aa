package dev.bellows.learn.team;

import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;

/**
 * One thread's place among those that learn together. All members make the same calls in the same
 * order. Within a process messages are not copied: what is sent must not change until the sender's
 * next call has returned, and what is received must never be changed.
 */
public record Team(int member, int size, Mailbox mailbox, Post post) {
  /** Takes a message to a member's mailbox, without waiting. */
  public interface Post {
    void send(int from, int to, List<LongBuffer> message);
  }

  public static Team alone() {
    Mailbox mailbox = new Mailbox(1, Duration.ZERO, () -> {});
    return new Team(0, 1, mailbox, (from, to, message) -> mailbox.deliver(from, message));
  }

  /** Sends each member a message of its own, and gives one from each. */
  public List<List<LongBuffer>> exchangeParts(IntFunction<List<LongBuffer>> messageTo) {
    for (int step = 1; step <= size; step++) {
      int to = (member + step) % size;
      post.send(member, to, messageTo.apply(to));
    }
    List<List<LongBuffer>> received = new ArrayList<>(size);
    for (int from = 0; from < size; from++) {
      received.add(mailbox.take(from));
    }
    return received;
  }

  public List<long[]> exchange(IntFunction<long[]> messageTo) {
    List<long[]> received = new ArrayList<>(size);
    for (List<LongBuffer> parts :
        exchangeParts(to -> List.of(LongBuffer.wrap(messageTo.apply(to))))) {
      received.add(parts.get(0).array());
    }
    return received;
  }

  public List<long[]> gather(long... own) {
    return exchange(to -> own);
  }

  public long[] sum(long... own) {
    return reduce(own, Long::sum);
  }

  public long[] max(long... own) {
    return reduce(own, Math::max);
  }

  private long[] reduce(long[] own, LongBinaryOperator operator) {
    List<long[]> all = gather(own);
    long[] result = all.get(0).clone();
    for (long[] other : all.subList(1, size)) {
      for (int i = 0; i < result.length; i++) {
        result[i] = operator.applyAsLong(result[i], other[i]);
      }
    }
    return result;
  }
}
