package dev.bellows.ml;

import dev.bellows.learn.linear.Covariance;
import dev.ludovic.netlib.lapack.LAPACK;
import java.util.Arrays;
import org.apache.spark.ml.feature.PCAModel;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.sql.Dataset;
import org.netlib.util.intW;

/** MLlib's PCA, with the covariance found in one stable pass. */
public final class PCA extends org.apache.spark.ml.feature.PCA {
  private static final long serialVersionUID = 1;

  public PCA() {
    this(Identifiable.randomUID("pca"));
  }

  public PCA(String uid) {
    super(uid);
  }

  public static PCA load(String path) {
    return (PCA) read().load(path);
  }

  @Override
  public PCAModel fit(Dataset<?> data) {
    transformSchema(data.schema());
    return Fallback.fit(
        this,
        data,
        () -> decompose(Covariances.of(data, getInputCol(), "", "")),
        () -> super.fit(data));
  }

  /** By LAPACK's routine that MLlib calls, so that the components have its signs. */
  private PCAModel decompose(Covariance covariance) {
    double[] matrix = covariance.matrix();
    int width = covariance.width;
    Fallback.require(getK() <= width, "k is above the number of features.");
    double[] variances = new double[width];
    double[] components = new double[matrix.length];
    double[] work = new double[7 * matrix.length + 4 * width];
    intW status = new intW(0);
    LAPACK
        .getInstance()
        .dgesdd(
            "A",
            width,
            width,
            matrix,
            width,
            variances,
            components,
            width,
            new double[matrix.length],
            width,
            work,
            work.length,
            new int[8 * width],
            status);
    Fallback.require(status.val == 0, "The decomposition did not converge.");
    double total = Arrays.stream(variances).sum();
    DenseVector explained =
        new DenseVector(
            Arrays.stream(variances, 0, getK()).map(variance -> variance / total).toArray());
    return copyValues(
        new PCAModel(
                uid(),
                new DenseMatrix(width, getK(), Arrays.copyOf(components, width * getK())),
                explained)
            .setParent(this),
        ParamMap.empty());
  }

  @Override
  public PCA copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public PCA setK(int value) {
    return (PCA) super.setK(value);
  }

  @Override
  public PCA setInputCol(String value) {
    return (PCA) super.setInputCol(value);
  }

  @Override
  public PCA setOutputCol(String value) {
    return (PCA) super.setOutputCol(value);
  }
}
