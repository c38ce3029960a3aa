package dev.bellows.spark.learn.gang;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.cuda.Background;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.output.TeeOutputStream;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

class MeshTest {
  private static final long MARK = 0x4141414141414141L;

  private final BlockingQueue<Object> arrived = new LinkedBlockingQueue<>();

  @Test
  void carriesMessagesOfManyFrames() throws Exception {
    List<LongBuffer> message =
        List.of(
            LongBuffer.wrap(new SplittableRandom(1).longs(2_500_000).toArray(), 7, 2_400_000),
            LongBuffer.allocate(0),
            LongBuffer.wrap(new long[] {5}));
    try (Mesh receiver = mesh("secret", false);
        Mesh sender = mesh("secret", false)) {
      sender.send("127.0.0.1:" + receiver.port(), 3, 4, message);
      sender.send("127.0.0.1:" + receiver.port(), 3, 4, List.of());
      assertThat(arrived.poll(1, TimeUnit.MINUTES)).isEqualTo(List.of(3, 4, message));
      assertThat(arrived.poll(1, TimeUnit.MINUTES)).isEqualTo(List.of(3, 4, List.of()));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void refusesAPeerWithAnotherSecret(boolean encrypted) {
    try (Mesh receiver = mesh("secret", encrypted);
        Mesh stranger = mesh("guess", encrypted)) {
      assertThatThrownBy(() -> stranger.send("127.0.0.1:" + receiver.port(), 0, 1, List.of()))
          .isInstanceOf(RuntimeException.class);
      assertThat(arrived).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void isEncryptedWhenSparkIs(boolean encrypted) throws Exception {
    ByteArrayOutputStream seen = new ByteArrayOutputStream();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (Mesh receiver = mesh("secret", encrypted);
        Mesh sender = mesh("secret", encrypted);
        ServerSocket relay = new ServerSocket(0, 1, loopback)) {
      Future<?> sent =
          CompletableFuture.runAsync(
              () ->
                  sender.send(
                      "127.0.0.1:" + relay.getLocalPort(),
                      0,
                      1,
                      List.of(LongBuffer.wrap(new long[] {MARK, MARK}))));
      try (Socket near = relay.accept();
          Socket far = new Socket(loopback, receiver.port())) {
        pump(near, new TeeOutputStream(seen, far.getOutputStream()));
        pump(far, near.getOutputStream());
        sent.get(1, TimeUnit.MINUTES);
        assertThat(arrived.poll(1, TimeUnit.MINUTES)).isInstanceOf(List.class);
      }
    }
    assertThat(seen.toString(StandardCharsets.ISO_8859_1).contains("A".repeat(16)))
        .isEqualTo(!encrypted);
  }

  private static void pump(Socket from, OutputStream to) {
    Background.newThread("relay", new FutureTask<>(() -> from.getInputStream().transferTo(to)))
        .start();
  }

  private Mesh mesh(String secret, boolean encrypted) {
    SparkConf conf = new SparkConf().set("spark.network.crypto.enabled", String.valueOf(encrypted));
    return new Mesh(
        conf,
        new SecurityManager(conf, Option.empty(), null).getRpcSSLOptions(),
        "127.0.0.1",
        secret,
        (from, to, message) -> arrived.add(List.of(from, to, message)),
        arrived::add);
  }
}
