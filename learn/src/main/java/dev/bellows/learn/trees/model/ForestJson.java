package dev.bellows.learn.trees.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.learn.data.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Models in XGBoost's JSON, which is also how they are saved. The metrics' history is an attribute.
 */
public final class ForestJson {
  private static final String HISTORY = "bellows_history";
  private static final String FORMAT = "bellows_format";
  private static final int FORMAT_VERSION = 1;
  private static final int[] VERSION = {3, 4, 0};

  /** A float that is first rounded to a double may come out one place off. */
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private ForestJson() {}

  public static byte[] write(Forest forest) {
    try {
      ObjectNode root = JSON.createObjectNode();
      ObjectNode learner = root.putObject("learner");
      learner
          .putObject("attributes")
          .put(FORMAT, String.valueOf(FORMAT_VERSION))
          .put(
              HISTORY,
              JSON.writeValueAsString(
                  forest.rounds().stream().map(Forest.Round::metrics).toList()));
      learner.putPOJO("feature_names", forest.schema().names());
      learner.putPOJO("feature_types", forest.schema().types());
      writeTrees(
          forest, learner.putObject("gradient_booster").put("name", "gbtree").putObject("model"));
      int classes = forest.goal().objective().link == Link.SOFTMAX ? forest.goal().outputs() : 0;
      String baseScores = JSON.writeValueAsString(forest.baseScores());
      learner
          .putObject("learner_model_param")
          .put(
              "base_score",
              classes == 0 ? baseScores.substring(1, baseScores.length() - 1) : baseScores)
          .put("boost_from_average", "0")
          .put("num_class", String.valueOf(classes))
          .put("num_feature", String.valueOf(forest.schema().width()))
          .put("num_target", "1");
      writeGoal(forest.goal(), learner.putObject("objective"));
      return JSON.writeValueAsBytes(root.putPOJO("version", VERSION));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With an attribute {@code best_iteration}, the later rounds are left without their trees. */
  public static Forest read(byte[] bytes) {
    try {
      JsonNode learner = JSON.readTree(bytes).required("learner");
      JsonNode sizes = learner.required("learner_model_param");
      requireSupported(learner);
      Forest.Schema schema =
          new Forest.Schema(
              sizes.required("num_feature").asInt(),
              texts(learner.path("feature_names")),
              texts(learner.path("feature_types")));
      Goal goal =
          readGoal(learner.required("objective"), Math.max(1, sizes.path("num_class").asInt()));
      return new Forest(
          goal,
          schema,
          readBaseScores(sizes, goal.outputs()),
          readRounds(learner, goal.outputs(), schema.width()));
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new BadInputException(
          "This is no model in XGBoost's JSON that Bellows can use (XGBoost writes JSON to a name that ends in .json): "
              + e.getMessage());
    }
  }

  private static void requireSupported(JsonNode learner) {
    String booster = learner.requiredAt("/gradient_booster/name").asText();
    if (!booster.equals("gbtree") || learner.at("/gradient_booster/model/weight_drop").size() > 0) {
      throw new IllegalArgumentException("its booster is " + booster + ", not plain gbtree");
    } else if (learner.at("/learner_model_param/num_target").asInt() > 1) {
      throw new IllegalArgumentException("it has several targets");
    } else if (learner.at("/attributes/" + FORMAT).asInt() > FORMAT_VERSION) {
      throw new IllegalArgumentException("a newer Bellows wrote it");
    }
  }

  private static void writeTrees(Forest forest, ObjectNode model) {
    List<Tree> trees = forest.trees();
    int inARound = trees.isEmpty() ? 0 : forest.rounds().get(0).trees().size();
    model
        .putObject("gbtree_model_param")
        .put("num_parallel_tree", String.valueOf(Math.max(1, inARound / forest.goal().outputs())))
        .put("num_trees", String.valueOf(trees.size()));
    ArrayNode ends = model.putArray("iteration_indptr").add(0);
    for (int end = inARound; end > 0 && end <= trees.size(); end += inARound) {
      ends.add(end);
    }
    model.putPOJO("tree_info", trees.stream().map(Tree::output).toList());
    ArrayNode written = model.putArray("trees");
    trees.forEach(
        tree -> TreeJson.write(tree, written.size(), forest.schema().width(), written.addObject()));
  }

  private static List<Forest.Round> readRounds(JsonNode learner, int outputs, int width)
      throws IOException {
    JsonNode model = learner.requiredAt("/gradient_booster/model");
    List<Tree> trees = new ArrayList<>();
    for (JsonNode tree : model.required("trees")) {
      int output =
          Objects.checkIndex(model.required("tree_info").required(trees.size()).asInt(), outputs);
      trees.add(TreeJson.read(tree, output, width));
    }
    int inARound = outputs * Math.max(1, model.at("/gbtree_model_param/num_parallel_tree").asInt());
    int best = learner.at("/attributes/best_iteration").asInt(Integer.MAX_VALUE - 1);
    int used = (int) Math.min(trees.size(), (best + 1L) * inARound);
    JsonNode history = JSON.readTree(learner.at("/attributes/" + HISTORY).asText("[]"));
    List<Forest.Round> rounds = new ArrayList<>();
    for (int first = 0; first < used || rounds.size() < history.size(); first += inARound) {
      Map<String, Double> metrics = new TreeMap<>();
      history
          .path(rounds.size())
          .properties()
          .forEach(metric -> metrics.put(metric.getKey(), metric.getValue().asDouble()));
      rounds.add(
          new Forest.Round(
              List.copyOf(trees.subList(Math.min(first, used), Math.min(first + inARound, used))),
              metrics));
    }
    return rounds;
  }

  /** Older versions of XGBoost store one number for all outputs. */
  private static List<Float> readBaseScores(JsonNode sizes, int outputs) {
    List<Float> scores =
        Pattern.compile(",")
            .splitAsStream(sizes.required("base_score").asText().replaceAll("[\\[\\]]", ""))
            .map(Float::valueOf)
            .toList();
    if (scores.size() != 1 && scores.size() != outputs) {
      throw new IllegalArgumentException(
          "it has " + scores.size() + " base scores for " + outputs + " outputs");
    }
    return scores.size() == 1 ? Collections.nCopies(outputs, scores.get(0)) : scores;
  }

  private static void writeGoal(Goal goal, ObjectNode json) {
    json.put("name", goal.objective().toString());
    switch (goal.objective()) {
      case SQUARED_LOG_ERROR, ABSOLUTE_ERROR -> {}
      case PSEUDO_HUBER -> put(json, "pseudo_huber_param", "huber_slope", goal.huberSlope());
      case QUANTILE -> put(json, "quantile_loss_param", "quantile_alpha", goal.quantileAlpha());
      case POISSON -> put(json, "poisson_regression_param", "max_delta_step", goal.poissonStep());
      case TWEEDIE ->
          put(json, "tweedie_regression_param", "tweedie_variance_power", goal.tweediePower());
      case SOFTMAX, SOFT_PROBABILITIES ->
          put(json, "softmax_multiclass_param", "num_class", goal.outputs());
      case NDCG, PAIRWISE ->
          put(json, "lambdarank_param", "lambdarank_num_pair_per_sample", goal.rankedPairs())
              .put("ndcg_exp_gain", goal.exponentialGain() ? "1" : "0");
      default -> put(json, "reg_loss_param", "scale_pos_weight", goal.scalePosWeight());
    }
  }

  private static Goal readGoal(JsonNode json, int outputs) {
    Goal usual = Goal.of(Objective.named(json.required("name").asText()), outputs);
    if (outputs > 1 && usual.objective().link != Link.SOFTMAX) {
      throw new IllegalArgumentException(
          "it has " + outputs + " classes, and the objective " + usual.objective());
    }
    return new Goal(
        usual.objective(),
        outputs,
        json.findPath("scale_pos_weight").asDouble(usual.scalePosWeight()),
        json.findPath("huber_slope").asDouble(usual.huberSlope()),
        json.findPath("quantile_alpha").asDouble(usual.quantileAlpha()),
        json.findPath("tweedie_variance_power").asDouble(usual.tweediePower()),
        json.findPath("max_delta_step").asDouble(usual.poissonStep()),
        json.findPath("lambdarank_num_pair_per_sample").asInt(usual.rankedPairs()),
        json.findPath("ndcg_exp_gain").asInt(1) != 0);
  }

  private static ObjectNode put(ObjectNode json, String section, String name, Number value) {
    return json.putObject(section).put(name, value.toString());
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
