package dev.bellows.spark.learn.gang;

import dev.bellows.engine.compute.Failure;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.team.Mailbox;
import dev.bellows.learn.team.Team;
import dev.bellows.spark.interop.Questions;
import java.io.Serializable;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.jspecify.annotations.Nullable;
import org.sparkproject.guava.util.concurrent.Uninterruptibles;

/** One task of a gang. Each of its threads is a member of the team. */
public final class Worker {
  /** The mailboxes of this process's members, which reach each other without the network. */
  private static final Map<List<Object>, Mailbox> NEARBY = new ConcurrentHashMap<>();

  public final TaskContext task;

  private final Orders orders;
  private final int index;
  private final long attempt;
  private final Line line;
  private final Map<Integer, Mailbox> own = new TreeMap<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private Desk.Meeting meeting = new Desk.Meeting(List.of(), Set.of());

  Worker(Orders orders, int index, TaskContext task) {
    this.orders = orders;
    this.index = index;
    this.task = task;
    attempt = Orders.attempt(orders.launch(), task.stageAttemptNumber());
    line = new Line(orders.desk(), attempt, task, orders.timeout());
    for (int member = index * orders.threads(); own.size() < orders.threads(); member++) {
      own.put(member, new Mailbox(orders.members(), orders.timeout(), task::killTaskIfInterrupted));
    }
  }

  /** Asks the job's service, on the driver. */
  public <T> T ask(Serializable question, Class<T> answered) {
    return line.ask(question, answered);
  }

  /**
   * Spark does not count a barrier task's failure against its host, so a retry may land on a bad
   * card.
   */
  public boolean suspects(String card) {
    return meeting.suspects().contains(card) || meeting.suspects().contains(Questions.host());
  }

  public int membersInThisProcess() {
    return orders.threads() * Collections.frequency(meeting.notes(), SparkEnv.get().executorId());
  }

  void run() {
    if (task.attemptNumber() > 0 && !orders.barrier()) {
      // The other workers cannot start again with this one, so the driver has to launch all anew.
      line.ask(new Desk.Trouble("a worker was lost", false), Boolean.class);
      return;
    }
    own.forEach((member, mailbox) -> NEARBY.put(keyOf(member), mailbox));
    try {
      meeting = meet(SparkEnv.get().executorId());
      if (membersInThisProcess() == orders.members()) {
        work(this::deliver);
      } else {
        workOverTheNetwork();
      }
    } catch (RuntimeException e) {
      report(e);
    } finally {
      own.keySet().forEach(member -> NEARBY.remove(keyOf(member)));
    }
  }

  /** Bad input ends the task without failing it, or Spark would try again. */
  private void report(RuntimeException error) {
    boolean isFinal = error instanceof BadInputException;
    if (!task.isInterrupted() && (isFinal || !orders.barrier())) {
      line.ask(
          new Desk.Trouble(
              isFinal ? String.valueOf(error.getMessage()) : error.toString(), isFinal),
          Boolean.class);
    }
    if (!isFinal) {
      throw error;
    }
  }

  private void workOverTheNetwork() {
    SparkEnv environment = SparkEnv.get();
    String bindAddress = System.getenv("SPARK_LOCAL_IP");
    try (Mesh mesh =
        new Mesh(
            environment.conf(),
            environment.securityManager().getRpcSSLOptions(),
            bindAddress,
            orders.secret(),
            this::deliver,
            this::fail)) {
      List<String> addresses =
          meet(environment.blockManager().blockManagerId().host() + ":" + mesh.port()).notes();
      work(
          (from, to, message) -> {
            int worker = to / orders.threads();
            if (meeting.notes().get(worker).equals(environment.executorId())) {
              deliver(from, to, message);
            } else {
              mesh.send(addresses.get(worker), from, to, message);
            }
          });
      // A connection that closed any sooner might take a last message with it.
      meet("");
    }
  }

  private Desk.Meeting meet(String note) {
    return line.ask(new Desk.Meet(index, orders.workers(), note), Desk.Meeting.class);
  }

  private void work(Team.Post post) {
    List<Runnable> members = new ArrayList<>();
    own.forEach(
        (member, mailbox) ->
            members.add(() -> runMember(new Team(member, orders.members(), mailbox, post))));
    List<Thread> helpers =
        members.stream()
            .skip(1)
            .map(member -> new Thread(member, Thread.currentThread().getName() + " (helper)"))
            .toList();
    helpers.forEach(Thread::start);
    members.get(0).run();
    helpers.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable first = failure.get();
    if (first instanceof Error error) {
      throw error;
    } else if (first != null) {
      throw Failure.rethrow((Exception) first);
    }
  }

  private void runMember(Team team) {
    try {
      TaskContext$.MODULE$.setTaskContext(task);
      orders.job().run(team, this);
    } catch (Throwable e) {
      fail(e);
    }
  }

  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    own.values().forEach(mailbox -> mailbox.fail(cause));
  }

  /** A member that has gone has failed, and the driver is about to end this attempt. */
  private void deliver(int from, int to, List<LongBuffer> message) {
    Mailbox mailbox = NEARBY.get(keyOf(to));
    if (mailbox != null) {
      mailbox.deliver(from, message);
    }
  }

  private List<Object> keyOf(int member) {
    return List.of(orders.desk(), attempt, member);
  }
}
