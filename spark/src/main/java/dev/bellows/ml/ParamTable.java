package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.FloatParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** A stage's parameters, each made at its first use, so that an interface can declare them. */
public final class ParamTable implements Serializable {
  private static final long serialVersionUID = 1;

  /** Held here since it is no parameter, yet goes wherever they go. */
  transient @Nullable Dataset<?> evalDataset;

  private final Params owner;
  private final Map<String, Param<?>> params = new ConcurrentHashMap<>();

  ParamTable(Params owner) {
    this.owner = owner;
  }

  /** Which values a parameter takes. */
  interface Rule<T> extends Function1<T, Object>, Serializable {
    boolean allows(T value);

    @Override
    default Object apply(T value) {
      return allows(value);
    }
  }

  IntParam whole(String name, String meaning, @Nullable Integer usual, int least) {
    Rule<Object> rule = value -> (Integer) value >= least;
    return declare(name, usual, () -> new IntParam(owner, name, meaning, rule));
  }

  LongParam large(String name, String meaning, long usual) {
    return declare(name, usual, () -> new LongParam(owner, name, meaning));
  }

  DoubleParam real(String name, String meaning, @Nullable Double usual, Rule<Double> allowed) {
    Rule<Object> rule = value -> Double.isFinite((Double) value) && allowed.allows((Double) value);
    return declare(name, usual, () -> new DoubleParam(owner, name, meaning, rule));
  }

  FloatParam single(String name, String meaning, float usual) {
    return declare(name, usual, () -> new FloatParam(owner, name, meaning));
  }

  BooleanParam flag(String name, String meaning, @Nullable Boolean usual) {
    return declare(name, usual, () -> new BooleanParam(owner, name, meaning));
  }

  /** Any text, unless choices are given. */
  Param<String> text(String name, String meaning, @Nullable String usual, String... choices) {
    Rule<String> rule =
        value -> {
          if (choices.length > 0 && !Arrays.asList(choices).contains(value)) {
            throw new BadInputException(
                "The "
                    + name
                    + " '"
                    + value
                    + "' is not supported. Choose among "
                    + Arrays.toString(choices)
                    + ".");
          }
          return value != null;
        };
    return declare(name, usual, () -> new Param<>(owner, name, meaning, rule));
  }

  StringArrayParam texts(String name, String meaning) {
    return declare(name, new String[0], () -> new StringArrayParam(owner, name, meaning));
  }

  IntArrayParam wholes(String name, String meaning, Rule<int[]> rule) {
    return declare(name, new int[0], () -> new IntArrayParam(owner, name, meaning, rule));
  }

  <T extends Serializable> Param<T> function(String name, String meaning, Class<T> type) {
    return declare(name, null, () -> new FunctionParam<>(owner, name, meaning, type));
  }

  <T> Optional<T> find(Param<T> param) {
    return owner.isDefined(param)
        ? Optional.ofNullable(owner.getOrDefault(param))
        : Optional.empty();
  }

  /** For an estimator's {@code copy}. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  <E extends TabledParams> E copy(ParamMap extra) {
    E copy = owner.defaultCopy(extra);
    copy.table().evalDataset = evalDataset;
    return copy;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  <S, T> S set(Param<T> param, T value) {
    return (S) owner.set(param, value);
  }

  @SuppressWarnings("unchecked")
  private <T, P extends Param<T>> P declare(String name, @Nullable T usual, Supplier<P> maker) {
    return (P)
        params.computeIfAbsent(
            name,
            key -> {
              P param = maker.get();
              if (usual != null) {
                owner.defaultParamMap().put(param, usual);
              }
              return param;
            });
  }
}
