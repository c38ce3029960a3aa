package dev.bellows.learn.trees.model;
import dev.bellows.learn.data.Exponentials;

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

  public void predict(float[] scores, float[] predictions, int rows, int outputs) {
    switch (this) {
      case IDENTITY -> System.arraycopy(scores, 0, predictions, 0, rows * outputs);
      case LOGISTIC -> {
        for (int i = 0; i < rows * outputs; i++) {
          predictions[i] = Exponentials.sigmoid(scores[i]);
        }
      }
      case EXPONENTIAL -> {
        for (int i = 0; i < rows * outputs; i++) {
          predictions[i] = (float) Exponentials.exp(scores[i]);
        }
      }
      case SOFTMAX -> {
        for (int row = 0; row < rows; row++) {
          softmax(scores, predictions, row, rows, rows * outputs);
        }
      }
    }
  }

  private static void softmax(float[] scores, float[] predictions, int first, int step, int end) {
    float greatest = scores[first];
    for (int i = first; i < end; i += step) {
      greatest = Math.max(greatest, scores[i]);
    }
    double sum = 0;
    for (int i = first; i < end; i += step) {
      predictions[i] = (float) Exponentials.exp(scores[i] - greatest);
      sum += predictions[i];
    }
    for (int i = first; i < end; i += step) {
      predictions[i] /= (float) sum;
    }
  }
}
