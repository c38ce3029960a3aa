package dev.bellows.spark.expression;

import dev.bellows.bridge.BellowsCall;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.learn.call.ColumnCall;

/** The functions through which Bellows's models transform rows. */
final class ModelRules {
  private ModelRules() {}

  static void register(Rules rules) {
    rules.add(
        BellowsCall.class,
        (call, to) ->
            to.partial(call, ((ColumnCall) call.logic()).forColumns(), Trees.children(call)));
  }
}
