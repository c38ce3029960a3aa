package dev.bellows.ml;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.FloatParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.Param;

/** A stage whose parameters are declared by interfaces. */
public interface TabledParams extends Params {
  /** For those interfaces alone. */
  ParamTable table();
}
