package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.spark.interop.Scala;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleArrayParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.FloatParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/** Sets parameters from a map, as XGBoost4J-Spark's constructors take one. */
final class NamedValues {
  /** By names in lower case, without underscores. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "learningrate",
          "eta",
          "minsplitloss",
          "gamma",
          "reglambda",
          "lambda",
          "regalpha",
          "alpha",
          "maxbin",
          "maxbins",
          "randomstate",
          "seed",
          "nestimators",
          "numround",
          "earlystoppingrounds",
          "numearlystoppingrounds");

  /** These say how XGBoost itself runs, and nothing about the model. */
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "silent|useexternalmemory|validateparameters|seedperiteration|maxcachedhistnode|rabit.*|trackerconf|timeoutrequestworkers|allownonzeroformissing|killsparkcontextonworkerfailure");

  private NamedValues() {}

  @SuppressWarnings("unchecked")
  static void apply(Map<String, ?> values, Params stage) {
    values.forEach(
        (name, value) -> {
          String plain = name.strip().replace("_", "").toLowerCase(Locale.ROOT);
          if (!WITHOUT_EFFECT.matcher(plain).matches()) {
            Param<?> param =
                Arrays.stream(stage.params())
                    .filter(one -> one.name().equalsIgnoreCase(ALIASES.getOrDefault(plain, plain)))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new BadInputException(
                                "The parameter '"
                                    + name
                                    + "' is not supported by "
                                    + stage.getClass().getSimpleName()
                                    + "."));
            try {
              stage.set((Param<Object>) param, convert(param, value));
            } catch (NumberFormatException | ArithmeticException | ClassCastException e) {
              throw new BadInputException(
                  "The parameter '"
                      + name
                      + "' cannot be '"
                      + value
                      + "'. It is "
                      + param.doc()
                      + ".");
            }
          }
        });
  }

  private static Object convert(Param<?> param, Object value) {
    String text = String.valueOf(value).strip();
    if (param instanceof IntParam) {
      return new BigDecimal(text).intValueExact();
    } else if (param instanceof LongParam) {
      return new BigDecimal(text).longValueExact();
    } else if (param instanceof DoubleParam) {
      return Double.valueOf(text);
    } else if (param instanceof FloatParam) {
      return Float.valueOf(text);
    } else if (param instanceof BooleanParam) {
      return text.matches("(?i)true|false|1|0") ? text.matches("(?i)true|1") : (Boolean) value;
    } else if (param instanceof IntArrayParam) {
      return value instanceof int[] ? value : items(value).mapToInt(Integer::parseInt).toArray();
    } else if (param instanceof DoubleArrayParam) {
      return value instanceof double[]
          ? value
          : items(value).mapToDouble(Double::parseDouble).toArray();
    } else if (param instanceof StringArrayParam) {
      return items(value).toArray(String[]::new);
    } else if (param instanceof FunctionParam<?> function) {
      return function.cast(value);
    }
    return param.name().equals("evalMetric") ? items(value).collect(Collectors.joining(",")) : text;
  }

  /** Of an array, a Java or Scala collection, or a text such as {@code (1, 0, -1)}. */
  private static Stream<String> items(Object value) {
    if (value instanceof Object[] array) {
      return Arrays.stream(array).map(String::valueOf);
    } else if (value instanceof Collection<?> collection) {
      return items(collection.toArray());
    } else if (value instanceof scala.collection.Seq<?> sequence) {
      return items(Scala.list(sequence));
    }
    return Pattern.compile("[\\[\\](),\\s]+")
        .splitAsStream(String.valueOf(value))
        .filter(item -> !item.isEmpty());
  }
}
