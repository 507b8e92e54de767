package pyaclmoa.rolling;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Learner.Forecast;
import pyaclmoa.engine.Vectors;
import pyaclmoa.rolling.Design.Part;

/**
 * The upper layer, which draws on the rows before this one. It joins the plain view's votes with a
 * second view's, which sees the row's {@link Neighbours} too, and with what the {@link Chain}
 * expects. The chain's clues start with no weight, and gain it only if the labels bear them out.
 */
final class Order implements Serializable {
  // The further kinds of clue. The second view's is its difference from the plain view's.
  private static final int SECOND_VIEW = Calibration.PLAIN_KINDS;
  private static final int FIRST_FILTER = SECOND_VIEW + 1;
  private static final int KINDS = FIRST_FILTER + Chain.FILTERS;

  // Tuned on the benchmark streams.
  private static final int MATURE_LABELS = 500;
  private static final double SECOND_VIEWS_EFFORT = 0.5;
  private static final double SECOND_VIEWS_FIRST_WEIGHT = 0.5;

  /** What was made of the stream's next row, for when it is seen. */
  record Reading(Forecast forecast, double[] features, double[] votes, Chain.Outlook outlook) {}

  private final Classes classes;
  private final Neighbours neighbours;
  private final Chain chain;
  private final boolean hasChain;
  private final int[] columns;
  private final View view;
  private final Calibration calibration;
  private long newestId = -1;
  private int newestCode;

  Order(boolean[] nominal, Design design, Classes classes, Neighbours neighbours, Chain chain) {
    this.classes = classes;
    this.neighbours = neighbours;
    this.chain = chain;
    hasChain = design.has(Part.HMM);
    columns = design.has(Part.SECOND_VIEW) ? Neighbours.columnsOf(nominal) : new int[0];
    view = View.surrounded(nominal, Neighbours.PER_COLUMN * columns.length, design);
    calibration = new Calibration(new double[] {SECOND_VIEWS_FIRST_WEIGHT}, Chain.FILTERS);
  }

  /**
   * Takes the plain view's votes, which it overwrites, the {@link Surplus}, and the count of
   * labels.
   */
  Reading read(long id, double[] features, double[] votes, double[] surplus, long labels) {
    double[] around = neighbours.of(features, columns);
    Chain.Outlook outlook =
        chain.forecast(id == newestId + 1 && id > 0 ? chain.stateOf(newestCode) : Chain.NO_STATE);
    if (votes.length == 0) {
      return new Reading(new Forecast(votes, Notes.surroundings(around)), features, votes, outlook);
    }
    double[][] clues = new double[KINDS][];
    clues[Calibration.VOTES] = Calibration.logs(votes);
    clues[Calibration.SURPLUS] = surplus;
    clues[SECOND_VIEW] = new double[votes.length];
    if (canSee(around) && view.size() > 0) {
      double[] second = view.vote(Vectors.join(features, around), votes.length);
      // After a history, which has no surroundings, it has far fewer labels than the plain view.
      double maturity = Math.min(1, (double) view.size() / Math.min(labels, MATURE_LABELS));
      Vectors.addScaled(clues[SECOND_VIEW], maturity, Calibration.logs(second));
      Vectors.addScaled(clues[SECOND_VIEW], -maturity, clues[Calibration.VOTES]);
      double trust = maturity * secondViewsShare();
      Arrays.setAll(votes, c -> votes[c] + trust * (second[c] - votes[c]));
    }
    for (int filter = 0; filter < Chain.FILTERS; filter++) {
      clues[FIRST_FILTER + filter] = clueFrom(outlook.next()[filter]);
    }
    Calibration.Opinion opinion = calibration.opinion(clues, classes);
    double[] surroundings = Notes.surroundings(around, opinion.verdict().numbers());
    Forecast forecast = new Forecast(classes.byCode(opinion.probabilities()), surroundings);
    return new Reading(forecast, features, votes, outlook);
  }

  void see(Reading reading, boolean warmup) {
    neighbours.see(reading.features, columns);
    if (warmup || !hasChain || reading.votes.length == 0) {
      return;
    }
    double[] byState = new double[chain.states()];
    int followed = 0;
    for (int state = 0; state < byState.length; state++) {
      int number = classes.numberOf(chain.codeOf(state));
      byState[state] = number == Classes.UNTAUGHT ? 0 : reading.votes[number];
      followed += number == Classes.UNTAUGHT ? 0 : 1;
    }
    chain.see(reading.outlook, byState);
    if (followed < classes.size()) {
      admitClasses(Vectors.largest(reading.votes));
    }
  }

  /** The second view's ballots on a verdict's candidates; none if it cannot see the row. */
  double[] poll(double[] features, double[] around, Verdict verdict) {
    List<double[]> ballots = new ArrayList<>();
    if (canSee(around) && view.size() > 0) {
      view.poll(Vectors.join(features, around), classes.size(), ballots);
    }
    return verdict.onCandidates(ballots, classes);
  }

  /** Judges the second view and the clues on a label. */
  void judge(Lesson lesson, Verdict plainVerdict, double pace) {
    Answer answer = lesson.answer();
    view.judge(lesson.notes().secondBallots(), plainVerdict, answer.label(), pace);
    if (!answer.warmup() && lesson.notes().verdict().length > 0) {
      calibration.learn(Verdict.of(lesson.notes().verdict(), KINDS), answer, pace);
    }
  }

  void learn(List<Lesson> round, double effort, SplittableRandom random) {
    int surrounded = 0;
    for (Lesson lesson : round) {
      Answer answer = lesson.answer();
      double[] around = lesson.notes().neighbours();
      if (canSee(around)) {
        view.learn(
            Vectors.join(lesson.features(), around), classes.numberOf(answer.label()), random);
        surrounded++;
      }
      if (answer.id() > newestId) {
        newestId = answer.id();
        newestCode = answer.label();
      }
    }
    if (surrounded > 0) {
      view.revise(SECOND_VIEWS_EFFORT * effort * surrounded / round.size(), random);
    }
  }

  /** Its part in the votes that the chain observes. */
  private double secondViewsShare() {
    double both = Math.max(0.1, calibration.weight(Calibration.VOTES));
    return Math.clamp(calibration.weight(SECOND_VIEW) / both, 0, 1);
  }

  /** The log of each class's lift; 0 for a class that has no state. */
  private double[] clueFrom(double[] expected) {
    double[] clue = new double[classes.size()];
    for (int state = 0; state < expected.length; state++) {
      int number = classes.numberOf(chain.codeOf(state));
      if (number != Classes.UNTAUGHT) {
        clue[number] = Math.log(chain.lift(expected[state], state));
      }
    }
    return clue;
  }

  /** The likeliest class always gets a state, and the others while there is room. */
  private void admitClasses(int likeliest) {
    for (int number = 0; number < classes.size(); number++) {
      int code = classes.codeOf(number);
      if ((number == likeliest || !chain.isFull()) && chain.stateOf(code) == Chain.NO_STATE) {
        chain.admit(code);
      }
    }
  }

  private boolean canSee(double[] around) {
    return around.length > 0 && around.length == Neighbours.PER_COLUMN * columns.length;
  }
}
