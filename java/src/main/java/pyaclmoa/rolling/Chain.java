package pyaclmoa.rolling;

import java.util.Arrays;
import pyaclmoa.engine.Resumable;
import pyaclmoa.engine.State;
import pyaclmoa.engine.Vectors;

/**
 * Hidden Markov models over the rows, whose states are the classes and whose observations are the
 * views' votes. Three forward filters stay in a class with a fixed chance, and otherwise jump to
 * one by its share of the votes. A fourth learns its transitions by online EM.
 *
 * <p>Its arrays are by state. It has few states, so that it stays small however many classes there
 * are: a class that comes up takes the place of the rarest. The constants were tuned on the
 * benchmark streams.
 */
final class Chain implements Resumable {
  static final int NO_STATE = -1;

  private static final double[] STAYS = {0.9, 0.99, 0.999};

  /** Neighbours' votes err together, so a filter that hears many of them tempers each. */
  private static final double[] POWERS = {0.7, 0.4, 0.1};

  private static final int LEARNT = STAYS.length;
  static final int FILTERS = LEARNT + 1;

  private static final int MOST_STATES = 32;
  private static final double SHARE_ROWS = 2000;
  private static final double SHARE_PRIOR_ROWS = 20;
  private static final double TRANSITION_FADE = 0.999;
  private static final double TRANSITION_PRIOR_ROWS = 2;

  private static final String CODES = "rolling.chain.codes";
  private static final String ROWS = "rolling.chain.rows";
  private static final String SHARES = "rolling.chain.shares";
  private static final String BELIEFS = "rolling.chain.beliefs";
  private static final String TRANSITIONS = "rolling.chain.transitions";

  /**
   * What the filters expect of the next row.
   *
   * @param before each filter's belief about the last row
   */
  record Outlook(double[][] before, double[][] next) {}

  private int[] codes = {};
  private double rows;
  private double[] shares = {};
  private double[][] beliefs = new double[FILTERS][0];
  private double[][] transitions = {};

  int states() {
    return codes.length;
  }

  int codeOf(int state) {
    return codes[state];
  }

  int stateOf(int code) {
    for (int state = 0; state < codes.length; state++) {
      if (codes[state] == code) {
        return state;
      }
    }
    return NO_STATE;
  }

  boolean isFull() {
    return states() == MOST_STATES;
  }

  /** Takes the last row's state if its label is known, or else {@link #NO_STATE}. */
  Outlook forecast(int lastState) {
    double[][] before = beliefs;
    if (lastState != NO_STATE) {
      before = new double[FILTERS][];
      Arrays.fill(before, new double[states()]);
      before[0][lastState] = 1;
    }
    double[][] next = new double[FILTERS][];
    for (int filter = 0; filter < LEARNT; filter++) {
      next[filter] = new double[states()];
      Vectors.addScaled(next[filter], STAYS[filter], before[filter]);
      Vectors.addScaled(next[filter], 1 - STAYS[filter], shares);
    }
    next[LEARNT] = new double[states()];
    double jump = 0;
    for (int from = 0; from < states(); from++) {
      double weight = perTransition(before, from);
      Vectors.addScaled(next[LEARNT], weight, transitions[from]);
      jump += weight * TRANSITION_PRIOR_ROWS;
    }
    Vectors.addScaled(next[LEARNT], jump, shares);
    return new Outlook(before, next);
  }

  /** How many times likelier than usual a probability makes a state. */
  double lift(double probability, int state) {
    double floor = Calibration.FLOOR / states();
    return (probability + floor) / (shares[state] + floor);
  }

  /** Takes the votes on the row that the outlook was for. */
  void see(Outlook outlook, double[] votes) {
    double[] likelihoods = new double[states()];
    for (int state = 0; state < states(); state++) {
      likelihoods[state] = lift(votes[state], state);
    }
    countTransitions(outlook, likelihoods);
    rows = Math.min(SHARE_ROWS, rows + 1);
    for (int state = 0; state < states(); state++) {
      double log = Math.log(likelihoods[state]);
      for (int filter = 0; filter < FILTERS; filter++) {
        double heard = filter == LEARNT ? likelihoods[state] : Math.exp(POWERS[filter] * log);
        beliefs[filter][state] = outlook.next[filter][state] * heard;
      }
      shares[state] += (votes[state] - shares[state]) / (rows + SHARE_PRIOR_ROWS);
    }
    normalise();
  }

  /** Gives a class a state, about which nothing is known. */
  void admit(int code) {
    int state = isFull() ? rarest() : addState();
    codes[state] = code;
    shares[state] = 1.0 / Math.max(1, states() - 1);
    for (double[] belief : beliefs) {
      belief[state] = shares[state];
    }
    for (int other = 0; other < states(); other++) {
      transitions[state][other] = transitions[other][state] = 0;
    }
    normalise();
  }

  @Override
  public void save(State state) {
    state.put(CODES, Arrays.stream(codes).asDoubleStream().toArray());
    state.put(ROWS, rows);
    state.put(SHARES, shares.clone());
    state.put(BELIEFS, Vectors.join(beliefs));
    state.put(TRANSITIONS, Vectors.join(transitions));
  }

  @Override
  public void restore(State state) {
    double[] none = {};
    codes = Arrays.stream(state.get(CODES).orElse(none)).mapToInt(code -> (int) code).toArray();
    rows = state.number(ROWS);
    shares = state.get(SHARES).orElse(none).clone();
    beliefs = Vectors.split(state.get(BELIEFS).orElse(none), 0, FILTERS, states());
    transitions = Vectors.split(state.get(TRANSITIONS).orElse(none), 0, states(), states());
  }

  /** The belief in a state, shared among the transitions that were counted from it. */
  private double perTransition(double[][] before, int from) {
    return before[LEARNT][from] / (Vectors.sum(transitions[from]) + TRANSITION_PRIOR_ROWS);
  }

  /** Adds each transition's posterior probability to its faded count. */
  private void countTransitions(Outlook outlook, double[] likelihoods) {
    double evidence = Vectors.dot(outlook.next[LEARNT], likelihoods);
    for (int from = 0; from < states(); from++) {
      double weight = perTransition(outlook.before, from) / evidence;
      double[] counts = transitions[from];
      for (int to = 0; to < counts.length; to++) {
        double posterior = (counts[to] + TRANSITION_PRIOR_ROWS * shares[to]) * likelihoods[to];
        counts[to] = TRANSITION_FADE * counts[to] + weight * posterior;
      }
    }
  }

  private void normalise() {
    Vectors.normalise(shares);
    for (double[] belief : beliefs) {
      Vectors.normalise(belief);
    }
  }

  private int rarest() {
    int rarest = 0;
    for (int state = 1; state < states(); state++) {
      rarest = shares[state] < shares[rarest] ? state : rarest;
    }
    return rarest;
  }

  private int addState() {
    int states = states() + 1;
    codes = Arrays.copyOf(codes, states);
    shares = Arrays.copyOf(shares, states);
    Arrays.setAll(beliefs, filter -> Arrays.copyOf(beliefs[filter], states));
    transitions = Arrays.copyOf(transitions, states);
    transitions[states - 1] = new double[0];
    Arrays.setAll(transitions, from -> Arrays.copyOf(transitions[from], states));
    return states - 1;
  }
}
