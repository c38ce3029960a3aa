package dev.bellows.learn.trees.model;

import dev.bellows.learn.data.Stretch;
import java.util.Arrays;

/** How scores become predictions. Both are held as each output's rows, one output after another. */
public enum Link {
  IDENTITY,
  LOGISTIC,
  EXPONENTIAL,
  SOFTMAX;

  /** The score that a stored base score stands for. */
  public float scoreOf(float baseScore) {
    return switch (this) {
      case IDENTITY, SOFTMAX -> baseScore;
      case LOGISTIC -> (float) -StrictMath.log(1 / baseScore - 1);
      case EXPONENTIAL -> (float) StrictMath.log(baseScore);
    };
  }

  /** The two arrays may be one. */
  public void predict(float[] scores, float[] predictions, int rows, int outputs) {
    Stretch stretch = new Stretch(this == IDENTITY ? 0 : rows);
    for (int first = 0; first < rows; first += Stretch.SIZE) {
      int count = Math.min(Stretch.SIZE, rows - first);
      if (this == IDENTITY) {
        System.arraycopy(scores, first, predictions, first, count);
      } else if (this == SOFTMAX) {
        softmax(stretch, scores, predictions, first, count, rows, rows * outputs);
      } else {
        System.arraycopy(scores, first, stretch.values, 0, count);
        if (this == LOGISTIC) {
          stretch.sigmoid(count);
        } else {
          stretch.exp(count);
        }
        System.arraycopy(stretch.values, 0, predictions, first, count);
      }
    }
  }

  private static void softmax(
      Stretch stretch,
      float[] scores,
      float[] predictions,
      int first,
      int count,
      int step,
      int end) {
    float[] values = stretch.values;
    float[] greatest = Arrays.copyOfRange(scores, first, first + count);
    float[] sums = new float[count];
    for (int start = first + step; start < end; start += step) {
      System.arraycopy(scores, start, values, 0, count);
      for (int i = 0; i < count; i++) {
        greatest[i] = Math.max(greatest[i], values[i]);
      }
    }
    for (int start = first; start < end; start += step) {
      for (int i = 0; i < count; i++) {
        values[i] = scores[start + i] - greatest[i];
      }
      stretch.exp(count);
      for (int i = 0; i < count; i++) {
        sums[i] += values[i];
      }
      System.arraycopy(values, 0, predictions, start, count);
    }
    for (int start = first; start < end; start += step) {
      for (int i = 0; i < count; i++) {
        predictions[start + i] /= sums[i];
      }
    }
  }
}
