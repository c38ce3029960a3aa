package dev.bellows.spark.fault;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.cuda.fault.FaultRule;
import dev.bellows.cuda.fault.FaultRule.Effect;
import dev.bellows.spark.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The file that {@code spark.bellows.gpu.faults} names: the RAPIDS fault injector's format,
 * extended.
 *
 * @param logsEach whether each injection is logged
 */
record FaultFile(
    long seed, boolean dynamic, boolean logsEach, List<Entry> entries, List<String> warnings) {
  private static final Set<String> TOP_KEYS =
      Set.of("seed", "dynamic", "logLevel", "cudaDriverFaults", "cudaRuntimeFaults");
  private static final Set<String> RULE_KEYS =
      Set.of(
          "injectionType",
          "percent",
          "interceptionCount",
          "substituteReturnCode",
          "nthCall",
          "kernel",
          "executor",
          "delayMillis",
          "duringStartUp");

  // Levels count as spdlog's do, from 0 for the most detail.
  private static final int WARNING_LEVEL = 3;
  private static final int SILENT_LEVEL = 6;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, JsonParser.Feature.ALLOW_COMMENTS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** A rule for one executor, or if that is empty, for all. */
  record Entry(String executor, FaultRule rule) {}

  static FaultFile read(Path file) {
    try {
      return of(new Section("", JSON.readTree(Files.readAllBytes(file))).allowing(TOP_KEYS));
    } catch (JacksonException e) {
      throw refusal(
          file,
          "it is not JSON, at line "
              + (e.getLocation() == null ? 1 : e.getLocation().getLineNr())
              + ": "
              + e.getOriginalMessage());
    } catch (IOException e) {
      throw refusal(file, "it cannot be read: " + e);
    } catch (IllegalArgumentException e) {
      throw refusal(file, String.valueOf(e.getMessage()));
    }
  }

  List<FaultRule> rulesFor(String executor) {
    return entries.stream()
        .filter(entry -> entry.executor.isEmpty() || entry.executor.equals(executor))
        .map(Entry::rule)
        .toList();
  }

  private static IllegalArgumentException refusal(Path file, String cause) {
    return new IllegalArgumentException(Settings.FAULTS + ", " + file + ": " + cause);
  }

  private static FaultFile of(Section top) {
    List<Entry> entries = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    if (top.node.has("cudaRuntimeFaults")) {
      warnings.add(
          "cudaRuntimeFaults has no effect, as Bellows makes no calls of the CUDA runtime");
    }
    Section functions = top.section("cudaDriverFaults");
    for (String name : functions.keys()) {
      String function = FaultRule.withoutSuffix(name);
      if (!name.matches("\\*|\\d+|cu[A-Z]\\w*")) {
        throw functions.mistake(
            name, "is not the name of a driver function, such as cuLaunchKernel, or *");
      } else if (!FaultRule.isCalled(function)) {
        warnings.add(
            functions.path + name + " has no effect, as Bellows calls no function of that name");
      }
      functions
          .sections(name)
          .forEach(rule -> entries.add(entryOf(function, rule.allowing(RULE_KEYS))));
    }
    boolean logsEach = top.integer("logLevel", 0, SILENT_LEVEL, WARNING_LEVEL) <= WARNING_LEVEL;
    return new FaultFile(
        top.integer("seed", Long.MIN_VALUE, Long.MAX_VALUE, 0),
        top.flag("dynamic"),
        logsEach,
        entries,
        warnings);
  }

  private static Entry entryOf(String function, Section rule) {
    long delay = rule.integer("delayMillis", 0, Integer.MAX_VALUE, 0);
    int code = (int) rule.integer("substituteReturnCode", 0, Integer.MAX_VALUE, 0);
    Effect implied = code != 0 ? Effect.RETURN_CODE : delay > 0 ? Effect.ONLY_DELAY : Effect.TRAP;
    Effect effect =
        rule.node.has("injectionType")
            ? Effect.values()[
                (int) rule.integer("injectionType", 0, Effect.RETURN_CODE.ordinal(), 0)]
            : implied;
    if (effect == Effect.RETURN_CODE && code == 0) {
      throw rule.mistake(
          "substituteReturnCode", "must be an error's code, such as 700, where injectionType is 2");
    }
    String kernel = rule.text("kernel");
    if (!kernel.isEmpty() && !Set.of("cuLaunchKernel", FaultRule.ANY_FUNCTION).contains(function)) {
      throw rule.mistake("kernel", "goes only with cuLaunchKernel or *");
    }
    return new Entry(
        rule.text("executor"),
        new FaultRule(
            function,
            kernel,
            rule.integer("nthCall", 1, Long.MAX_VALUE, 1),
            rule.number("percent", 0, 100, 100).doubleValue(),
            rule.integer("interceptionCount", 0, Long.MAX_VALUE, Long.MAX_VALUE),
            rule.flag("duringStartUp"),
            delay,
            effect,
            code));
  }
}
