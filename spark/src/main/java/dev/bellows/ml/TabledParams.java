package dev.bellows.ml;

import org.apache.spark.ml.param.Params;

/** A stage whose parameters are declared by interfaces. */
public interface TabledParams extends Params {
  /** For those interfaces alone. */
  ParamTable table();
}
