package dev.bellows.spark.learn.gang;

import dev.bellows.engine.compute.Failure;
import dev.bellows.learn.team.Team;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.spark.SSLOptions;
import org.apache.spark.SparkConf;
import org.apache.spark.network.TransportContext;
import org.apache.spark.network.client.RpcResponseCallback;
import org.apache.spark.network.client.TransportClient;
import org.apache.spark.network.client.TransportClientFactory;
import org.apache.spark.network.crypto.AuthClientBootstrap;
import org.apache.spark.network.crypto.AuthServerBootstrap;
import org.apache.spark.network.netty.SparkTransportConf;
import org.apache.spark.network.sasl.SaslClientBootstrap;
import org.apache.spark.network.sasl.SaslServerBootstrap;
import org.apache.spark.network.sasl.SecretKeyHolder;
import org.apache.spark.network.server.OneForOneStreamManager;
import org.apache.spark.network.server.RpcHandler;
import org.apache.spark.network.server.StreamManager;
import org.apache.spark.network.server.TransportServer;
import org.apache.spark.network.util.TransportConf;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * One task's connections to the workers in other processes, over Spark's Netty transport. A peer
 * must prove that it holds the job's secret, and traffic is encrypted as Spark's own RPC is.
 *
 * <p>A frame is [sender][receiver][whether it ends the message][words]. A message's words are
 * [parts][each part's length][the parts].
 */
final class Mesh implements AutoCloseable {
  private static final String USER = "bellows";
  private static final int FRAME_WORDS = 1 << 20;
  private static final int HEADER_WORDS = 3;

  private final TransportContext context;
  private final TransportServer server;
  private final TransportClientFactory factory;
  private final Consumer<Throwable> onFailure;
  private final Map<String, TransportClient> clients = new ConcurrentHashMap<>();

  Mesh(
      SparkConf conf,
      SSLOptions ssl,
      @Nullable String bindAddress,
      String secret,
      Team.Post delivery,
      Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    TransportConf transport =
        SparkTransportConf.fromSparkConf(conf, "rpc", 1, Option.empty(), Option.apply(ssl));
    SecretKeyHolder keys = new Keys(secret);
    boolean aes = transport.encryptionEnabled();
    context = new TransportContext(transport, new Receiver(delivery));
    server =
        context.createServer(
            bindAddress,
            0,
            List.of(
                aes
                    ? new AuthServerBootstrap(transport, keys)
                    : new SaslServerBootstrap(transport, keys)));
    factory =
        context.createClientFactory(
            List.of(
                aes
                    ? new AuthClientBootstrap(transport, USER, keys)
                    : new SaslClientBootstrap(transport, USER, keys)));
  }

  int port() {
    return server.getPort();
  }

  /**
   * The address is {@code host:port}. A peer that stops answering fails the work, by Spark's
   * network timeout.
   */
  void send(String address, int from, int to, List<LongBuffer> message) {
    TransportClient client = clients.computeIfAbsent(address, this::connect);
    LongBuffer lengths = LongBuffer.allocate(1 + message.size()).put(message.size());
    message.forEach(part -> lengths.put(part.remaining()));
    Deque<LongBuffer> left = new ArrayDeque<>(List.of(lengths.flip()));
    message.forEach(part -> left.add(part.duplicate()));
    for (long words = left.stream().mapToLong(LongBuffer::remaining).sum();
        words > 0;
        words -= FRAME_WORDS) {
      ByteBuffer frame =
          ByteBuffer.allocate(Long.BYTES * (HEADER_WORDS + (int) Math.min(words, FRAME_WORDS)));
      LongBuffer target = wordsOf(frame).put(from).put(to).put(words <= FRAME_WORDS ? 1 : 0);
      move(left, target);
      client.sendRpc(frame, new Acknowledgement());
    }
  }

  @Override
  public void close() {
    clients.values().forEach(TransportClient::close);
    factory.close();
    server.close();
    context.close();
  }

  private TransportClient connect(String address) {
    int colon = address.lastIndexOf(':');
    try {
      return factory.createUnmanagedClient(
          address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
    } catch (IOException | InterruptedException e) {
      throw Failure.rethrow(e);
    }
  }

  private static LongBuffer wordsOf(ByteBuffer bytes) {
    return bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }

  private static LongBuffer move(Deque<LongBuffer> sources, LongBuffer target) {
    while (target.hasRemaining()) {
      LongBuffer source = sources.element();
      int count = Math.min(source.remaining(), target.remaining());
      target.put(source.slice(source.position(), count));
      if (!source.position(source.position() + count).hasRemaining()) {
        sources.remove();
      }
    }
    return target.flip();
  }

  private record Keys(String secret) implements SecretKeyHolder {
    @Override
    public String getSaslUser(String application) {
      return USER;
    }

    @Override
    public String getSecretKey(String application) {
      return secret;
    }
  }

  private final class Acknowledgement implements RpcResponseCallback {
    @Override
    public void onSuccess(ByteBuffer response) {}

    @Override
    public void onFailure(Throwable cause) {
      onFailure.accept(cause);
    }
  }

  private static final class Receiver extends RpcHandler {
    private final Team.Post delivery;
    private final Map<List<Integer>, Deque<LongBuffer>> unfinished = new ConcurrentHashMap<>();

    Receiver(Team.Post delivery) {
      this.delivery = delivery;
    }

    @Override
    public void receive(TransportClient client, ByteBuffer frame, RpcResponseCallback callback) {
      LongBuffer words = wordsOf(frame);
      List<Integer> ends = List.of((int) words.get(), (int) words.get());
      Deque<LongBuffer> frames = unfinished.computeIfAbsent(ends, key -> new ArrayDeque<>());
      if (words.get() == 0) {
        frames.add(LongBuffer.allocate(words.remaining()).put(words).flip());
      } else {
        frames.add(words);
        LongBuffer lengths =
            move(frames, LongBuffer.allocate((int) move(frames, LongBuffer.allocate(1)).get()));
        List<LongBuffer> parts =
            Arrays.stream(lengths.array())
                .mapToObj(length -> move(frames, LongBuffer.allocate((int) length)))
                .toList();
        delivery.send(ends.get(0), ends.get(1), parts);
      }
      callback.onSuccess(ByteBuffer.allocate(0));
    }

    @Override
    public StreamManager getStreamManager() {
      return new OneForOneStreamManager();
    }
  }
}
