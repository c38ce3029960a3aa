package dev.bellows.bridge

import breeze.linalg.DenseVector
import breeze.optimize.{CachedDiffFunction, DiffFunction, LBFGS, OWLQN}

/** A function that sets its gradient as it gives its value. */
trait Differentiable {
  def valueAt(point: Array[Double], gradient: Array[Double]): Double
}

/** The last point, and the penalised value at each step. */
case class Minimum(point: Array[Double], history: Array[Double])

/** Breeze's optimisers, set up as MLlib sets them up. Java cannot supply their implicit arguments. */
object Minimizer {
  private val Corrections = 10

  /** By OWL-QN if there are L1 penalties, one for each coordinate, and else by L-BFGS. */
  def minimize(
      objective: Differentiable,
      start: Array[Double],
      penalties: Array[Double],
      steps: Int,
      tolerance: Double): Minimum = {
    val optimizer =
      if (penalties.isEmpty) new LBFGS[DenseVector[Double]](steps, Corrections, tolerance)
      else new OWLQN[Int, DenseVector[Double]](steps, Corrections, penalties(_: Int), tolerance)
    val function = new DiffFunction[DenseVector[Double]] {
      override def calculate(point: DenseVector[Double]): (Double, DenseVector[Double]) = {
        val gradient = new Array[Double](point.length)
        (objective.valueAt(point.toArray, gradient), new DenseVector(gradient))
      }
    }
    optimizer
      .iterations(new CachedDiffFunction(function), new DenseVector(start))
      .foldLeft(Minimum(start, Array.empty)) { (sofar, state) =>
        Minimum(state.x.toArray, sofar.history :+ state.adjustedValue)
      }
  }
}
