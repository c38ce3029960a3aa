package dev.bellows.ml;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.grow.Growth;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Link;
import dev.bellows.learn.trees.model.Objective;
import dev.bellows.spark.learn.input.Bounds;
import dev.bellows.spark.learn.input.FeatureColumns;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an estimator's parameters, and what its data showed, into a recipe. */
record Recipes(BoostedTreesParams<?> params) {
  /** A larger label is much likelier to be a mistake than a class. */
  private static final int MOST_CLASSES = 10_000;

  private static final int MOST_EXPONENTIAL_GAIN = 31;

  Optional<Objective> statedObjective() {
    return Optional.of(params.getObjective()).filter(name -> !name.isBlank()).map(Objective::named);
  }

  /** The objective is absent for a classifier that has yet to count its classes. */
  Bounds labelBounds(Optional<Objective> objective) {
    if (objective.isEmpty() || objective.get().link == Link.SOFTMAX) {
      return Bounds.wholeUpTo(
          (params.getNumClass() == 0 ? MOST_CLASSES : Math.max(2, params.getNumClass())) - 1);
    } else if (params.table().find(params.customObj()).isPresent()) {
      return Bounds.FINITE;
    }
    return switch (objective.get()) {
      case LOGISTIC, RAW_LOGISTIC, LOGISTIC_REGRESSION ->
          new Bounds(0, 1, false, "numbers from 0 to 1");
      case SQUARED_LOG_ERROR -> Bounds.from(Math.nextUp(-1f), "finite numbers above -1");
      case GAMMA -> Bounds.from(Float.MIN_VALUE, "finite numbers above 0");
      case POISSON, TWEEDIE -> Bounds.NOT_NEGATIVE;
      case NDCG, PAIRWISE ->
          params.getNdcgExpGain() ? Bounds.wholeUpTo(MOST_EXPONENTIAL_GAIN) : Bounds.NOT_NEGATIVE;
      default -> Bounds.FINITE;
    };
  }

  Recipe recipe(
      Optional<Objective> stated, int width, float greatestLabel, FeatureColumns features) {
    int classes =
        Math.max(2, params.getNumClass() > 0 ? params.getNumClass() : (int) greatestLabel + 1);
    Objective objective =
        stated.orElse(classes > 2 ? Objective.SOFT_PROBABILITIES : Objective.LOGISTIC);
    if (objective.link != Link.SOFTMAX && params.getNumClass() > 2) {
      throw new BadInputException(
          "numClass is " + classes + ", which the objective " + objective + " does not allow.");
    }
    double step =
        objective == Objective.POISSON && !params.isSet(params.maxDeltaStep())
            ? Goal.POISSON_STEP
            : params.getMaxDeltaStep();
    Goal goal =
        new Goal(
            objective,
            objective.link == Link.SOFTMAX ? classes : 1,
            params.getScalePosWeight(),
            params.getHuberSlope(),
            params.getQuantileAlpha(),
            params.getTweedieVariancePower(),
            step,
            params.getLambdarankNumPairPerSample(),
            params.getNdcgExpGain());
    ParamTable table = params.table();
    Recipe recipe =
        new Recipe(
            goal,
            growth(step, width),
            schema(width, features),
            features.absent(),
            baseScore(objective),
            params.getNumRound(),
            params.getNumEarlyStoppingRounds(),
            Pattern.compile("[,\\s]+")
                .splitAsStream(params.getEvalMetric().toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .toList(),
            (Boolean) table.find(params.maximizeEvaluationMetrics()).orElse(null),
            table.find(params.customObj()).orElse(null),
            table.find(params.customEval()).orElse(null));
    var unused = recipe.metrics();
    return recipe;
  }

  private @Nullable Float baseScore(Objective objective) {
    if (!params.isDefined(params.baseScore())) {
      return null;
    }
    float score = (float) params.getBaseScore();
    if (!Float.isFinite(objective.baseLink().scoreOf(score))) {
      throw new BadInputException(
          "The baseScore "
              + score
              + " is no prediction that the objective "
              + objective
              + " could make.");
    }
    return score;
  }

  private Growth growth(double step, int width) {
    if (params.getMonotoneConstraints().length > width) {
      throw new BadInputException(
          "monotoneConstraints has more entries than the " + width + " features.");
    }
    return new Growth(
        params.getEta(),
        params.getGamma(),
        params.getLambda(),
        params.getAlpha(),
        params.getMinChildWeight(),
        step,
        params.getMaxDepth(),
        params.getMaxLeaves(),
        params.getGrowPolicy().equals("lossguide"),
        params.getMaxBins(),
        params.getNumParallelTree(),
        params.getSubsample(),
        params.getColsampleBytree(),
        params.getColsampleBylevel(),
        params.getColsampleBynode(),
        params.getMaxCatToOnehot(),
        params.getMaxCatThreshold(),
        Arrays.stream(params.getMonotoneConstraints()).boxed().toList(),
        interactions(width),
        params.getSeed());
  }

  private List<List<Integer>> interactions(int width) {
    String text = params.getInteractionConstraints();
    try {
      int[][] groups =
          text.isBlank() ? new int[0][] : new ObjectMapper().readValue(text, int[][].class);
      return Arrays.stream(groups)
          .map(
              group ->
                  Arrays.stream(group)
                      .mapToObj(feature -> Objects.checkIndex(feature, width))
                      .toList())
          .toList();
    } catch (JsonProcessingException | IndexOutOfBoundsException e) {
      throw new BadInputException(
          "interactionConstraints must be lists of features below "
              + width
              + ", such as [[0, 1], [2, 3]], not "
              + text
              + ".");
    }
  }

  private Forest.Schema schema(int width, FeatureColumns features) {
    List<String> types =
        Arrays.stream(params.getFeatureTypes())
            .map(type -> type.strip().toLowerCase(Locale.ROOT))
            .toList();
    List<String> names =
        params.getFeatureNames().length > 0 || features.kind() != FeatureColumns.Kind.NUMBERS
            ? List.of(params.getFeatureNames())
            : features.names();
    if (Stream.of(types, names).anyMatch(list -> !list.isEmpty() && list.size() != width)) {
      throw new BadInputException(
          "featureNames and featureTypes must have an entry for each of the "
              + width
              + " features, or none.");
    } else if (!List.of("c", "q", "i", "int", "float").containsAll(types)) {
      throw new BadInputException(
          "featureTypes must be c for categorical or q for numeric, not " + types + ".");
    }
    return new Forest.Schema(width, names, types);
  }
}
