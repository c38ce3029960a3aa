package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.spark.interop.Serial;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.util.Utils;

/**
 * A function of the user's. It is saved as its class's name, so that loading runs no code from the
 * file.
 */
final class FunctionParam<T extends Serializable> extends Param<T> {
  private static final long serialVersionUID = 1;

  private final Class<T> type;

  FunctionParam(Params owner, String name, String meaning, Class<T> type) {
    super(owner.uid(), name, meaning, type);
    this.type = type;
  }

  @Override
  public String jsonEncode(T value) {
    if (!Arrays.equals(Serial.write(value), Serial.write(create(value.getClass().getName())))) {
      throw new BadInputException(
          "The " + name() + " cannot be saved, as it has fields that a new one would lack.");
    }
    return '"' + value.getClass().getName() + '"';
  }

  @Override
  public T jsonDecode(String json) {
    return create(json.replace("\"", ""));
  }

  T cast(Object value) {
    return type.cast(value);
  }

  private T create(String className) {
    try {
      return Class.forName(className, false, Utils.getContextOrSparkClassLoader())
          .asSubclass(type)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new BadInputException(
          "To be saved or loaded, the "
              + name()
              + " must be a public class whose constructor takes nothing: "
              + e);
    }
  }
}
