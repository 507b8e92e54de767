package pyaclmoa.rolling;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import pyaclmoa.engine.Vectors;

/**
 * A weighted mean of members, learnt by exponentiated gradient on the mean's faded Brier loss. A
 * member gains weight by mending the others' mistakes, not by being best alone.
 */
final class Blend implements Member {
  /** A member with less of the vote than this is not worth its time. */
  private static final double NEGLIGIBLE = 0.03;

  // Where mistakes are rare, as with a rare class, each must count for more. Tuned on generated
  // rare classes.
  private static final double USUAL_LOSS = 0.2;
  private static final double MOST_BOOST = 10;
  private static final double LOSSES_REMEMBERED = 500;

  private final Member[] members;
  private final double rate;
  private final double fade;
  private final double[] merits;
  private final double[] weights;
  private double meanLoss = USUAL_LOSS;

  Blend(List<? extends Member> members, double rate, double fade) {
    this.members = members.toArray(Member[]::new);
    this.rate = rate;
    this.fade = fade;
    merits = new double[members.size()];
    weights = new double[members.size()];
    Arrays.fill(weights, 1.0 / weights.length);
  }

  @Override
  public void vote(double[] features, double[] votes, double weight) {
    double heard = 0;
    for (double own : weights) {
      heard += own > NEGLIGIBLE ? own : 0;
    }
    for (int m = 0; m < members.length; m++) {
      if (weights[m] > NEGLIGIBLE) {
        members[m].vote(features, votes, weight * weights[m] / heard);
      }
    }
  }

  /** The members that vote, those of inner blends included. */
  int voters() {
    int voters = 0;
    for (Member member : members) {
      voters += member instanceof Blend inner ? inner.voters() : 1;
    }
    return voters;
  }

  /** Asks every voter, however light. Adds their ballots to the list, and returns the mean. */
  double[] poll(double[] features, int classes, List<double[]> ballots) {
    double[] mean = new double[classes];
    for (int m = 0; m < members.length; m++) {
      if (members[m] instanceof Blend inner) {
        Vectors.addScaled(mean, weights[m], inner.poll(features, classes, ballots));
      } else {
        double[] ballot = new double[classes];
        members[m].vote(features, ballot, 1);
        ballots.add(ballot);
        Vectors.addScaled(mean, weights[m], ballot);
      }
    }
    return mean;
  }

  /**
   * Reweighs the members by the ballots of a poll, and returns the mean of those.
   *
   * @param pace the part of a full step to take
   */
  double[] judge(Iterator<double[]> ballots, int label, double pace) {
    double[][] opinions = new double[members.length][];
    for (int m = 0; m < members.length; m++) {
      opinions[m] =
          members[m] instanceof Blend inner ? inner.judge(ballots, label, pace) : ballots.next();
    }
    double[] mean = new double[opinions[0].length];
    for (int m = 0; m < members.length; m++) {
      Vectors.addScaled(mean, weights[m], opinions[m]);
    }
    double loss = 1 - 2 * mean[label] + Vectors.dot(mean, mean);
    meanLoss += (loss - meanLoss) / LOSSES_REMEMBERED;
    double boost = Math.clamp(USUAL_LOSS / meanLoss, 1, MOST_BOOST);
    for (int m = 0; m < members.length; m++) {
      double descent = opinions[m][label] - Vectors.dot(mean, opinions[m]);
      merits[m] += pace * (boost * rate * descent - (1 - fade) * merits[m]);
      weights[m] = merits[m];
    }
    Softmax.normalise(weights);
    return mean;
  }

  @Override
  public void hearShare(double share) {
    for (int m = 0; m < members.length; m++) {
      members[m].hearShare(share * weights[m]);
    }
  }

  @Override
  public void learn(double[] features, int label, SplittableRandom random) {
    for (Member member : members) {
      member.learn(features, label, random);
    }
  }

  @Override
  public void rehearse(double[] features, int label) {
    for (Member member : members) {
      member.rehearse(features, label);
    }
  }

  @Override
  public void revise(double effort, SplittableRandom random) {
    for (Member member : members) {
      member.revise(effort, random);
    }
  }
}
