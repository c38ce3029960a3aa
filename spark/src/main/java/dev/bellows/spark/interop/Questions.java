package dev.bellows.spark.interop;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What executors may ask the driver. It travels as JSON, as Spark's RPC cannot load our classes.
 */
public final class Questions {
  private static final Logger LOG = LoggerFactory.getLogger(Questions.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, UnaryOperator<String>> answerers = new ConcurrentHashMap<>();

  /** A kind of question, with the types of what is asked and answered. */
  public record Question<Q, A>(String name, Class<Q> asked, Class<A> answered) {
    /** Empty if the driver cannot be reached. */
    public Optional<A> ask(PluginContext plugin, Q question) {
      try {
        return Optional.of(
            read((String) plugin.ask(new String[] {name, write(question)}), answered));
      } catch (Exception e) {
        LOG.info("The driver gave no answer about {}: {}", name, e.toString());
        return Optional.empty();
      }
    }
  }

  public <Q, A> void answer(Question<Q, A> question, Function<Q, A> answerer) {
    answerers.put(question.name, text -> write(answerer.apply(read(text, question.asked))));
  }

  /** This process's. Spark's {@code PluginContext.hostname} fails on an executor. */
  public static String host() {
    return Utils.localHostName();
  }

  public Object receive(Object message) {
    String[] nameAndText = (String[]) message;
    return Objects.requireNonNull(answerers.get(nameAndText[0])).apply(nameAndText[1]);
  }

  private static String write(@Nullable Object value) {
    return JSON.valueToTree(value).toString();
  }

  private static <T> T read(String text, Class<T> type) {
    try {
      return JSON.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
