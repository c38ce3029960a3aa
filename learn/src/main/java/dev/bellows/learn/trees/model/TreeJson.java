package dev.bellows.learn.trees.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.learn.data.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One tree in XGBoost's JSON. */
final class TreeJson {
  private TreeJson() {}

  static void write(Tree tree, int id, int width, ObjectNode json) {
    int[] parents = new int[tree.nodes()];
    parents[0] = Integer.MAX_VALUE;
    IntStream.range(0, tree.nodes())
        .filter(node -> !tree.isLeaf(node))
        .forEach(
            node ->
                Arrays.fill(
                    parents, tree.children()[node], tree.children()[node] + 2, tree.ids()[node]));
    List<Integer> order =
        IntStream.range(0, tree.nodes())
            .boxed()
            .sorted(Comparator.comparing(node -> tree.ids()[node]))
            .toList();
    Map<String, IntFunction<Object>> fields = new TreeMap<>();
    fields.put("base_weights", node -> tree.weights()[node]);
    fields.put("default_left", node -> tree.missingLeft()[node] ? 1 : 0);
    fields.put("left_children", node -> tree.isLeaf(node) ? -1 : tree.ids()[tree.children()[node]]);
    fields.put(
        "right_children", node -> tree.isLeaf(node) ? -1 : tree.ids()[tree.children()[node] + 1]);
    fields.put("loss_changes", node -> tree.gains()[node]);
    fields.put("parents", node -> parents[node]);
    fields.put("split_conditions", node -> tree.values()[node]);
    fields.put("split_indices", node -> tree.features()[node]);
    fields.put("split_type", node -> Math.min(1, tree.categories()[node].length));
    fields.put("sum_hessian", node -> tree.covers()[node]);
    fields.forEach((name, field) -> json.putPOJO(name, order.stream().map(field::apply).toList()));
    writeCategories(tree, order, json);
    json.put("id", id)
        .putObject("tree_param")
        .put("num_deleted", "0")
        .put("num_feature", String.valueOf(width))
        .put("num_nodes", String.valueOf(tree.nodes()))
        .put("size_leaf_vector", "1");
  }

  private static void writeCategories(Tree tree, List<Integer> order, ObjectNode json) {
    ArrayNode categories = json.putArray("categories");
    ArrayNode nodes = json.putArray("categories_nodes");
    ArrayNode starts = json.putArray("categories_segments");
    ArrayNode sizes = json.putArray("categories_sizes");
    for (int node : order) {
      if (tree.categories()[node].length > 0) {
        nodes.add(tree.ids()[node]);
        starts.add(categories.size());
        sizes.add(tree.categories()[node].length);
        Arrays.stream(tree.categories()[node]).forEach(categories::add);
      }
    }
  }

  static Tree read(JsonNode json, int output, int width) {
    if (json.at("/tree_param/size_leaf_vector").asInt() > 1) {
      throw new IllegalArgumentException("trees with vectors as leaves are not supported");
    }
    int[] ids = breadthFirst(json);
    Map<Integer, int[]> categories = readCategories(json);
    Tree tree = Tree.blank(output, ids.length);
    for (int node = 0, nextChild = 1; node < ids.length; node++) {
      int id = ids[node];
      tree.values()[node] = number(json, "split_conditions", id).floatValue();
      tree.weights()[node] = number(json, "base_weights", id).floatValue();
      tree.covers()[node] = number(json, "sum_hessian", id).floatValue();
      if (number(json, "left_children", id).intValue() >= 0) {
        tree.children()[node] = nextChild;
        nextChild += 2;
        tree.features()[node] =
            Objects.checkIndex(number(json, "split_indices", id).intValue(), width);
        tree.gains()[node] = number(json, "loss_changes", id).floatValue();
        tree.missingLeft()[node] = json.required("default_left").required(id).asBoolean();
        tree.categories()[node] = categories.getOrDefault(id, tree.categories()[node]);
        tree.values()[node] = Float.isNaN(tree.values()[node]) ? 0 : tree.values()[node];
      }
    }
    // Pruning leaves gaps among the numbers, which could not be written back.
    if (ids.length == json.required("left_children").size()) {
      System.arraycopy(ids, 0, tree.ids(), 0, ids.length);
    }
    return tree;
  }

  private static int[] breadthFirst(JsonNode json) {
    Ints ids = new Ints();
    BitSet seen = new BitSet();
    ids.add(0);
    for (int i = 0; i < ids.size(); i++) {
      int left = number(json, "left_children", ids.get(i)).intValue();
      if (seen.get(ids.get(i))) {
        throw new IllegalArgumentException("node " + ids.get(i) + " has two parents");
      }
      seen.set(ids.get(i));
      if (left >= 0) {
        ids.add(left);
        ids.add(number(json, "right_children", ids.get(i)).intValue());
      }
    }
    return ids.toArray();
  }

  private static Map<Integer, int[]> readCategories(JsonNode json) {
    Map<Integer, int[]> sets = new HashMap<>();
    for (int i = 0; i < json.path("categories_nodes").size(); i++) {
      int start = number(json, "categories_segments", i).intValue();
      int[] set =
          IntStream.range(start, start + number(json, "categories_sizes", i).intValue())
              .map(at -> number(json, "categories", at).intValue())
              .sorted()
              .toArray();
      if (set.length == 0 || set[0] < 0) {
        throw new IllegalArgumentException("a split's categories are none, or negative");
      }
      sets.put(number(json, "categories_nodes", i).intValue(), set);
    }
    return sets;
  }

  private static JsonNode number(JsonNode json, String field, int index) {
    JsonNode value = json.required(field).required(index);
    if (!value.isNumber()) {
      throw new IllegalArgumentException(field + " holds " + value + ", which is no number");
    }
    return value;
  }
}
