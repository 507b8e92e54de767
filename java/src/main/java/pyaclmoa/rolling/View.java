package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import pyaclmoa.engine.Vectors;
import pyaclmoa.rolling.Design.Part;

/**
 * A memory of labelled rows, and a blend of the members that learn from it. The rates, fades, spans
 * and drifts were tuned on the benchmark streams and checked on generated ones.
 */
final class View implements Serializable {
  private static final double FOREST_RATE = 1;
  private static final double FOREST_FADE = 0.98;
  private static final double FAMILY_RATE = 0.6;
  private static final double FAMILY_FADE = 0.998;
  private static final double[] DRIFTS = {3e-5, 3e-3};
  private static final double[] SURROUNDED_DRIFTS = {1e-4};
  private static final double[] SURROUNDED_SPANS = {512};

  // A class that has long been absent is rehearsed now and then, lest the members forget it.
  private static final int LABELS_PER_REHEARSAL = 8;
  private static final int LONG_ABSENCE = 500;

  /** So many labels of a class are never buried. */
  private static final int FIRST_OF_A_CLASS = 8;

  private final Memory memory;
  private final Standardiser standardiser;
  private final List<Member> machines;
  private final Blend blend;

  private View(
      boolean[] nominal, Design design, double[] drifts, boolean usesAll, List<Member> machines) {
    this.machines = machines;
    double longest = Arrays.stream(design.spans()).max().orElseThrow();
    memory = new Memory(nominal, longest);
    standardiser = new Standardiser(nominal);
    List<Forest> forests = new ArrayList<>();
    for (double span : design.spans()) {
      double drawn = usesAll && span == longest ? Double.POSITIVE_INFINITY : span;
      forests.add(new Forest(memory, drawn, design.trees(), design.has(Part.LEARNING_LEAVES)));
    }
    List<Member> families = new ArrayList<>(List.of(new Blend(forests, FOREST_RATE, FOREST_FADE)));
    for (int i = 0; design.has(Part.LINEAR_MODELS) && i < drifts.length; i++) {
      families.add(new Softmax(nominal, standardiser, drifts[i]));
    }
    if (design.has(Part.NAIVE_BAYES)
        && IntStream.range(0, nominal.length).anyMatch(i -> nominal[i])) {
      families.add(new Bayes(nominal));
    }
    if (nominal.length == 0) { // All that there is to learn from is in the tail.
      families.clear();
    }
    families.addAll(machines);
    blend = new Blend(families, FAMILY_RATE, FAMILY_FADE);
  }

  /** The view of a row by itself. Its longest forest is grown on all that memory holds. */
  static View plain(boolean[] nominal, Design design, List<Member> machines) {
    return new View(nominal, design, DRIFTS, true, machines);
  }

  /** The view of a row with some numbers added. It is lighter, being the second opinion. */
  static View surrounded(boolean[] nominal, int added, Design design) {
    boolean[] widened = Arrays.copyOf(nominal, nominal.length + added);
    Set<Part> leftOut = EnumSet.of(Part.NAIVE_BAYES);
    leftOut.addAll(design.leftOut());
    Design lighter = new Design(SURROUNDED_SPANS, (design.trees() + 1) / 2, leftOut);
    return new View(widened, lighter, SURROUNDED_DRIFTS, false, List.of());
  }

  /** The labels that it remembers. */
  int size() {
    return memory.size();
  }

  double[] vote(double[] features, int classes) {
    double[] votes = new double[classes];
    blend.vote(features, votes, 1);
    return votes;
  }

  /** See {@link Blend#poll}. */
  double[] poll(double[] features, int classes, List<double[]> ballots) {
    return blend.poll(features, classes, ballots);
  }

  /** Takes ballots on the verdict's candidates, end to end. Other members' ballots are ignored. */
  void judge(double[] ballots, Verdict verdict, int code, double pace) {
    int candidate = verdict.candidateFor(code);
    int candidates = verdict.codes().length;
    if (candidate >= 0 && ballots.length > 0 && ballots.length == blend.voters() * candidates) {
      double[][] each = Vectors.split(ballots, 0, blend.voters(), candidates);
      blend.judge(Arrays.asList(each).iterator(), candidate, pace);
    }
  }

  void learn(double[] features, int label, SplittableRandom random) {
    memory.add(features, label);
    standardiser.follow(memory);
    blend.learn(features, label, random);
    if (memory.rowsAdded() % LABELS_PER_REHEARSAL == 0) {
      int chosen = random.nextInt(memory.classes());
      if (memory.absenceOf(chosen) > LONG_ABSENCE) {
        rehearse(memory.anyRowOf(chosen, random));
      }
    }
  }

  /**
   * Stores a label as if it had come at a random time, and goes over a random row in its stead. The
   * first few of a class are learnt as usual, so that every member knows of it.
   */
  void bury(double[] features, int label, SplittableRandom random) {
    if (memory.keptOf(label) < FIRST_OF_A_CLASS) {
      learn(features, label, random);
    } else {
      memory.add(features, label);
      memory.buryLatest(random);
      standardiser.follow(memory);
      rehearse(memory.rowAged(0));
      machines.forEach(machine -> machine.learn(features, label, random)); // Each has a memory.
    }
  }

  /** Ends a round of labels. See {@link Member#revise}. */
  void revise(double effort, SplittableRandom random) {
    blend.hearShare(1);
    blend.revise(effort, random);
  }

  private void rehearse(int row) {
    blend.rehearse(memory.features(row), memory.label(row));
  }
}
