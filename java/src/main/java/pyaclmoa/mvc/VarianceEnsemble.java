package pyaclmoa.mvc;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import pyaclmoa.strategy.RandomChoice;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Instance;
import weka.core.Instances;

/**
 * MVC (Zhu, Zhang, Lin and Shi, "Active Learning from Data Streams", 2007), as the ACLStream paper
 * runs it: one C4.5 tree a chunk, and labels chosen only after the whole chunk was predicted.
 *
 * <p>Our readings: a fifth of the quota goes at random and the rest in four rounds, and a member
 * weighs the inverse of its squared error on the chunk's labels.
 */
public final class VarianceEnsemble implements Serializable {
  private static final int ROUNDS = 5;

  private final int size;
  private final List<ClassifierTree> trees = new ArrayList<>();
  private double[] weights = {};

  public VarianceEnsemble(int size) {
    this.size = size;
  }

  /** A row, its class missing, with each tree's class probabilities for it. */
  public record Opinions(Instance row, List<double[]> byTree) implements Serializable {}

  public Opinions consult(Instance row) {
    List<double[]> byTree = new ArrayList<>(size + 1);
    for (ClassifierTree tree : trees) {
      byTree.add(probabilities(tree, row));
    }
    return new Opinions(row, byTree);
  }

  public double[] votes(Opinions opinions) {
    double[] votes = new double[opinions.row().numClasses()];
    for (int tree = 0; tree < weights.length; tree++) {
      double[] opinion = opinions.byTree().get(tree);
      for (int c = 0; c < votes.length; c++) {
        votes[c] += weights[tree] * opinion[c];
      }
    }
    return votes;
  }

  /** Buys {@code quota} of the chunk's labels from the oracle, and adds the tree grown on them. */
  public void learn(
      List<Opinions> chunk, int quota, IntUnaryOperator oracle, SplittableRandom random) {
    if (trees.size() == size) {
      trees.remove(0);
      chunk.forEach(opinions -> opinions.byTree().remove(0));
    }
    int newest = trees.size();
    chunk.forEach(opinions -> opinions.byTree().add(new double[0]));
    Instances labelled = new Instances(chunk.getFirst().row().dataset(), quota);
    int step = quota == chunk.size() ? quota : (quota + ROUNDS - 1) / ROUNDS;
    while (labelled.size() < quota) {
      int count = Math.min(step, quota - labelled.size());
      int[] places =
          labelled.isEmpty()
              ? RandomChoice.sample(chunk.size(), count, random)
              : mostDisputed(chunk, count);
      for (int place : places) {
        chunk.get(place).row().setClassValue(oracle.applyAsInt(place));
        labelled.add(chunk.get(place).row());
      }
      ClassifierTree tree = grow(labelled);
      trees.subList(newest, trees.size()).clear();
      trees.add(tree);
      chunk.forEach(opinions -> opinions.byTree().set(newest, probabilities(tree, opinions.row())));
      weigh(chunk);
    }
  }

  private int[] mostDisputed(List<Opinions> chunk, int count) {
    double[] variance = chunk.stream().mapToDouble(this::variance).toArray();
    return IntStream.range(0, chunk.size())
        .filter(place -> chunk.get(place).row().classIsMissing())
        .boxed()
        .sorted(Comparator.comparingDouble(place -> -variance[place]))
        .limit(count)
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private double variance(Opinions opinions) {
    double[] mean = votes(opinions);
    double variance = 0;
    for (int tree = 0; tree < weights.length; tree++) {
      double[] opinion = opinions.byTree().get(tree);
      for (int c = 0; c < mean.length; c++) {
        variance += weights[tree] * (opinion[c] - mean[c]) * (opinion[c] - mean[c]);
      }
    }
    return variance;
  }

  private void weigh(List<Opinions> chunk) {
    double[] errors = new double[trees.size()];
    Arrays.fill(errors, 1); // As if each tree had erred once, so that none takes all the weight.
    for (Opinions opinions : chunk) {
      for (int tree = 0; !opinions.row().classIsMissing() && tree < errors.length; tree++) {
        double miss = 1 - opinions.byTree().get(tree)[(int) opinions.row().classValue()];
        errors[tree] += miss * miss;
      }
    }
    double total = Arrays.stream(errors).map(error -> 1 / error).sum();
    weights = Arrays.stream(errors).map(error -> 1 / error / total).toArray();
  }

  /**
   * Grows J48's tree with J48's defaults. The class J48 itself would start Weka's package manager,
   * which logs warnings and writes to the home folder.
   */
  static ClassifierTree grow(Instances labelled) {
    try {
      C45ModelSelection splits = new C45ModelSelection(2, labelled, true, false);
      ClassifierTree tree = new C45PruneableClassifierTree(splits, true, 0.25f, true, true, true);
      tree.buildClassifier(labelled);
      splits.cleanup();
      return tree;
    } catch (Exception failure) {
      throw new IllegalStateException("J48 could not grow a tree", failure);
    }
  }

  private static double[] probabilities(ClassifierTree tree, Instance row) {
    try {
      return tree.distributionForInstance(row, false);
    } catch (Exception failure) {
      throw new IllegalStateException("J48 could not classify a row", failure);
    }
  }
}
