package dev.bellows.spark.expression;

import dev.bellows.bridge.BellowsCall;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.learn.call.ColumnCall;
import dev.bellows.spark.learn.transform.MllibFunctions;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;

/** The functions through which Bellows's models, and some of MLlib's, transform rows. */
final class ModelRules {
  private ModelRules() {}

  static void register(Rules rules) {
    rules.add(
        BellowsCall.class,
        (call, to) ->
            to.partial(call, ((ColumnCall) call.logic()).forColumns(), Trees.children(call)));
    rules.add(
        ScalaUDF.class,
        (udf, to) ->
            MllibFunctions.twinOf(udf)
                .map(twin -> to.partial(udf, twin.function(), twin.operands()))
                .orElseGet(() -> to.decline(udf, "it is the user's own code")));
  }
}
