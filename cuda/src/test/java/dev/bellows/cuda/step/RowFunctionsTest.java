package dev.bellows.cuda.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.TestCard;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Call;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expression.Text;
import dev.bellows.kernel.expression.Packing;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Memory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** Every public method of the row functions' package must run on a GPU as it does in the JVM. */
class RowFunctionsTest {
  private static final int ROWS = 6000;
  private static final Dictionary STRINGS = Columns.dictionary(stringsAndPackedConstants());

  /** A method's arguments, a column for each, and what the JVM returned. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Sample(List<Column> arguments, long[] expected) {}

  static Stream<Class<?>> families() {
    List<Class<?>> found =
        ReflectionSupport.findAllClassesInPackage(
            Memory.class.getPackageName(),
            family -> family != Memory.class && !functions(family).isEmpty(),
            name -> true);
    assertThat(found).isNotEmpty();
    return Stream.concat(found.stream(), Stream.of(JavaSamples.class));
  }

  @Tag("gpu")
  @ParameterizedTest
  @MethodSource("families")
  void giveTheJvmsResults(Class<?> family) throws IllegalAccessException {
    List<Method> functions = functions(family);
    List<Sample> samples = new ArrayList<>();
    for (Method function : functions) {
      samples.add(sample(function));
    }
    Column[] inputs = samples.stream().flatMap(s -> s.arguments().stream()).toArray(Column[]::new);
    StepPlan plan = plan(family);
    // Where a device would only decline, this names what is outside the subset.
    StepSource.of(plan);
    Batch result = Steps.run(TestCard.device(), plan, new Batch(inputs, ROWS)).orElseThrow();
    for (int i = 0; i < functions.size(); i++) {
      compare(functions.get(i), samples.get(i), result.columns[i].values);
    }
  }

  private static void compare(Method function, Sample sample, long[] actual) {
    for (int row = 0; row < ROWS; row++) {
      // Java leaves the bits of a computed NaN open.
      long word =
          function.getReturnType() == double.class
              ? word(Double.longBitsToDouble(actual[row]))
              : actual[row];
      if (word != sample.expected()[row]) {
        int failed = row;
        List<Long> arguments = sample.arguments().stream().map(c -> c.values[failed]).toList();
        assertThat(word).as("%s of %s", function, arguments).isEqualTo(sample.expected()[row]);
      }
    }
  }

  private static List<Method> functions(Class<?> family) {
    return Arrays.stream(family.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .filter(method -> Modifier.isStatic(method.getModifiers()))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  /** No call is marked partial, so that an unfinished row's mark is compared like any word. */
  static StepPlan plan(Class<?> family) {
    List<Expression> outputs = new ArrayList<>();
    int ordinal = 0;
    for (Method method : functions(family)) {
      List<Expression> inputs = new ArrayList<>();
      for (Type type : argumentTypes(method)) {
        inputs.add(new Input(ordinal++, type));
      }
      String owner = org.objectweb.asm.Type.getInternalName(family);
      String descriptor = org.objectweb.asm.Type.getMethodDescriptor(method);
      RowFunction function = new RowFunction(owner, method.getName(), descriptor, false);
      outputs.add(new Call(function, Type.INT64, inputs));
    }
    return new StepPlan(List.of(), outputs, null);
  }

  private static List<Type> argumentTypes(Method method) {
    List<Type> types = new ArrayList<>();
    Class<?>[] parameters = method.getParameterTypes();
    for (int i = 0; i < parameters.length; i += parameters[i] == byte[].class ? 2 : 1) {
      types.add(
          switch (parameters[i].getSimpleName()) {
            case "int" -> Type.INT32;
            case "long" -> Type.INT64;
            case "double" -> Type.FLOAT64;
            case "byte[]" -> Type.BYTES;
            default -> throw new AssertionError(method + " is not a row function");
          });
    }
    return types;
  }

  private static Sample sample(Method function) throws IllegalAccessException {
    Random random = new Random(function.toString().hashCode());
    List<Type> types = argumentTypes(function);
    long[][] words = new long[types.size()][ROWS];
    long[] expected = new long[ROWS];
    for (int row = 0, attempts = 0; row < ROWS; attempts++) {
      assertThat(attempts).as("%s nearly always throws", function).isLessThan(100 * ROWS);
      List<Object> arguments = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        words[i][row] = draw(types.get(i), random, arguments);
      }
      try {
        expected[row] = word(function.invoke(null, arguments.toArray()));
        row++;
      } catch (InvocationTargetException outsideItsDomain) {
        // Such as a string in place of a packed set: draw again.
      }
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      columns.add(
          types.get(i) == Type.BYTES
              ? Column.ofIds(STRINGS, words[i], null)
              : Column.ofNumbers(types.get(i), words[i], null));
    }
    return new Sample(columns, expected);
  }

  /** Adds a value to the JVM's arguments, and returns its word. */
  private static long draw(Type type, Random random, List<Object> arguments) {
    boolean edge = random.nextInt(4) != 0;
    long word =
        edge ? Columns.pick(random, Columns.LONGS) : random.nextLong() >> random.nextInt(64);
    switch (type) {
      case BYTES -> {
        word = random.nextInt(STRINGS.size());
        arguments.add(STRINGS.bytes);
        arguments.add(STRINGS.slices[(int) word]);
      }
      case FLOAT64 -> {
        double value = edge ? Columns.pick(random, Columns.DOUBLES) : word / 1e3;
        word = Double.doubleToRawLongBits(value);
        arguments.add(value);
      }
      case INT32 -> {
        int value = (int) word;
        word = value;
        arguments.add(value);
      }
      default -> arguments.add(word);
    }
    return word;
  }

  private static long word(Object result) {
    if (result instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    return result instanceof Double value
        ? Double.doubleToLongBits(value)
        : ((Number) result).longValue();
  }

  private static List<byte[]> stringsAndPackedConstants() {
    List<byte[]> strings = Columns.STRINGS;
    Stream<Expression> packed =
        Stream.of(
            Packing.wordSet(new long[] {Long.MIN_VALUE, -1, 7, 100}),
            Packing.stringSet(strings.subList(2, 9)),
            Packing.likePattern(List.of(strings.get(0), strings.get(8), strings.get(3))),
            Packing.likePattern(List.of(strings.get(1), strings.get(0))));
    return Stream.concat(packed.map(text -> ((Text) text).bytes()), strings.stream()).toList();
  }
}
