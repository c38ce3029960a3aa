package dev.bellows.learn.trees.model;

import dev.bellows.learn.data.BadInputException;
import java.util.Arrays;
import java.util.Locale;

/** The objectives, under XGBoost's names. */
public enum Objective {
  SQUARED_ERROR("reg:squarederror", Link.IDENTITY, "rmse"),
  SQUARED_LOG_ERROR("reg:squaredlogerror", Link.IDENTITY, "rmsle"),
  ABSOLUTE_ERROR("reg:absoluteerror", Link.IDENTITY, "mae"),
  PSEUDO_HUBER("reg:pseudohubererror", Link.IDENTITY, "mphe"),
  QUANTILE("reg:quantileerror", Link.IDENTITY, "quantile"),
  POISSON("count:poisson", Link.EXPONENTIAL, "poisson-nloglik"),
  GAMMA("reg:gamma", Link.EXPONENTIAL, "gamma-deviance"),
  TWEEDIE("reg:tweedie", Link.EXPONENTIAL, "tweedie-nloglik"),
  LOGISTIC_REGRESSION("reg:logistic", Link.LOGISTIC, "rmse"),
  LOGISTIC("binary:logistic", Link.LOGISTIC, "logloss"),
  RAW_LOGISTIC("binary:logitraw", Link.LOGISTIC, "logloss"),
  SOFTMAX("multi:softmax", Link.SOFTMAX, "mlogloss"),
  SOFT_PROBABILITIES("multi:softprob", Link.SOFTMAX, "mlogloss"),
  NDCG("rank:ndcg", Link.IDENTITY, "ndcg@32"),
  PAIRWISE("rank:pairwise", Link.IDENTITY, "ndcg@32");

  public final Link link;
  public final String usualMetric;
  private final String title;

  Objective(String title, Link link, String usualMetric) {
    this.title = title;
    this.link = link;
    this.usualMetric = usualMetric;
  }

  public static Objective named(String name) {
    String title = name.strip().toLowerCase(Locale.ROOT).replace("reg:linear", SQUARED_ERROR.title);
    return Arrays.stream(values())
        .filter(objective -> objective.title.equals(title))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "The objective '"
                        + name
                        + "' is not supported. Choose among "
                        + Arrays.toString(values())
                        + "."));
  }

  public boolean classifies() {
    return this == LOGISTIC || this == RAW_LOGISTIC || link == Link.SOFTMAX;
  }

  public boolean ranks() {
    return this == NDCG || this == PAIRWISE;
  }

  /** The one whose {@link Link#scoreOf} suits this objective's base score. */
  public Link baseLink() {
    return this == RAW_LOGISTIC ? Link.IDENTITY : link;
  }

  @Override
  public String toString() {
    return title;
  }
}
