package dev.bellows.cuda.compile;

import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.translate.Resources;
import dev.bellows.cuda.translate.Translator;
import dev.bellows.kernel.expression.KernelProgram;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Dates;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.KeyHashes;
import dev.bellows.kernel.function.Murmur3;
import dev.bellows.kernel.function.Strings;
import java.util.Map;
import java.util.TreeMap;

/** Assembles one module's CUDA C: translated Java, then definitions, then hand-written files. */
public final class Source {
  /** The row functions that hand-written kernels may call, under these names. */
  private static final Map<String, RowFunction> FUNCTIONS =
      new TreeMap<>(
          Map.ofEntries(
              function("bloomBits", KeyHashes.class, "bloomBits"),
              function("bloomWord", KeyHashes.class, "bloomWord"),
              function("hashBytes", KeyHashes.class, "ofBytes"),
              function("mixWord", KeyHashes.class, "mix"),
              function("murmurBytes", Murmur3.class, "ofBytes"),
              function("murmurDouble", Murmur3.class, "ofDouble"),
              function("murmurFloat", Murmur3.class, "ofFloat"),
              function("murmurInt", Murmur3.class, "ofInt"),
              function("murmurLong", Murmur3.class, "ofLong"),
              function("bytesCompare", Strings.class, "compare"),
              function("bytesEqual", Strings.class, "equal"),
              function("bytesSortWord", Strings.class, "sortWord"),
              function("floatRank", Floats.class, "rank"),
              function("int96ToMicros", Dates.class, "int96ToMicros")));

  private final Translator translator = new Translator();
  private final StringBuilder text = new StringBuilder();

  public Source() {
    add(define("BLOCK_SIZE", WorkQueue.BLOCK_SIZE)).include("table.cu");
  }

  public static String define(String name, Object value) {
    return "\n#define " + name + " " + value + "\n";
  }

  public Source add(CharSequence code) {
    text.append(code);
    return this;
  }

  public void addProgram(String name, KernelProgram program) {
    translator.addProgram(name, program);
  }

  public Source include(String file) {
    String code = Resources.cuda(file);
    FUNCTIONS.forEach(
        (name, function) -> {
          if (code.contains(name + "(")) {
            add(define(name, translator.addFunction(function)));
          }
        });
    return add(code);
  }

  @Override
  public String toString() {
    return translator.source() + text;
  }

  private static Map.Entry<String, RowFunction> function(
      String name, Class<?> owner, String method) {
    return Map.entry(name, RowFunction.of(owner, method));
  }
}
