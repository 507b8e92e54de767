package pyaclmoa.rolling;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import pyaclmoa.engine.Answer;
import pyaclmoa.engine.Learner;
import pyaclmoa.engine.Row;
import pyaclmoa.engine.Seeds;
import pyaclmoa.engine.State;
import pyaclmoa.engine.Tail;
import pyaclmoa.rolling.Design.Part;

/**
 * A learner for scarce labels, in two layers. Below, a {@link View} votes on each row by itself.
 * Above, {@link Order} weighs those votes with what the earlier rows suggest.
 *
 * <p>A round of labels first judges the members, on the {@link Notes} of what they said when the
 * rows were asked for. Then it is learnt, and then trees are regrown.
 */
public final class Ensemble implements Learner {
  /**
   * Labels that come together repeat each other, so each counts for less. It was tuned on the
   * benchmark streams.
   */
  private static final double PACE_TOGETHER = 0.5;

  /** Short memories must be regrown now and then, or their trees would swell. */
  private static final int LARGEST_ROUND = 1000;

  /** A history takes many rounds, as there may be nothing else to judge the members on. */
  private static final int HISTORY_ROUND = 250;

  private final Design design;
  private final int seed;
  private final Classes classes = new Classes();
  private final History history = new History();
  private final Surplus surplus = new Surplus();
  private final Calibration calibration = new Calibration(new double[0], 0);
  private final DriftAlarm alarm = new DriftAlarm();
  private final Neighbours neighbours = new Neighbours();
  private final Chain chain = new Chain();
  private final Effort effort;
  private long labels;
  private int lastCode;
  private boolean anyAsked;

  // Made on the first row, which shows the columns.
  private View view;
  private Order order;

  // The row last forecast, kept to spare its work when it is seen.
  private transient Instance lastRow;
  private transient Order.Reading lastReading;

  public Ensemble(Design design, int seed) {
    this.design = design;
    this.seed = seed;
    effort = new Effort(design.has(Part.EXTRA_REGROWTH));
  }

  @Override
  public double[] votes(Instance row) {
    if (labels == 0) {
      return new double[0];
    }
    double[] votes = view.vote(featuresOf(row), classes.size());
    return classes.byCode(calibration.probabilities(cluesFrom(votes)));
  }

  @Override
  public Forecast forecast(long id, Instance row) {
    if (!design.usesOrder()) {
      return new Forecast(votes(row), ALONE);
    }
    double[] features = featuresOf(row);
    double[] votes = labels == 0 ? new double[0] : view.vote(features, classes.size());
    lastRow = row;
    lastReading = order.read(id, features, votes, surplus.clue(), labels);
    return lastReading.forecast();
  }

  @Override
  public void see(Row row, boolean warmup) {
    if (design.usesOrder()) {
      if (row.features() != lastRow) {
        forecast(row.id(), row.features());
      }
      order.see(lastReading, warmup);
      lastRow = null;
    }
  }

  @Override
  public double[] surroundingsOnRequest(Row row) {
    if (labels == 0) {
      return row.surroundings();
    }
    return polled(featuresOf(row.features()), Notes.of(row.surroundings())).surroundings();
  }

  @Override
  public void learn(List<Answer> answers) {
    lastRow = null;
    List<Answer> asked = new ArrayList<>();
    List<Answer> free = new ArrayList<>();
    for (Answer answer : answers) {
      if (answer.warmup() && !answer.isFree()) {
        // One by one, so that it is no matter how the warm-up was cut into calls.
        learnRound(List.of(answer));
      } else {
        (answer.isFree() ? free : asked).add(answer);
      }
    }
    if (!free.isEmpty()) {
      learnHistory(free);
    }
    learnInRounds(asked, LARGEST_ROUND);
    answers.forEach(history::count);
  }

  @Override
  public long drifts() {
    return alarm.drifts();
  }

  @Override
  public void save(State state) {
    neighbours.save(state);
    chain.save(state);
  }

  @Override
  public void restore(State state) {
    lastRow = null;
    neighbours.restore(state);
    chain.restore(state);
  }

  private void learnHistory(List<Answer> free) {
    SplittableRandom random = nextRandom();
    List<Answer> shuffled = History.shuffled(free, random);
    if (history.isOneSided(free)) {
      for (Answer answer : shuffled) {
        double[] features = featuresOf(answer.features());
        int label = classes.learn(answer.label());
        view.bury(features, label, random);
        surplus.count(label, true);
      }
      labels += free.size();
      view.revise(Effort.forBuried(free.size()), random);
    } else {
      learnInRounds(shuffled, HISTORY_ROUND);
      view.revise(Effort.afterHistory(free.size(), labels), random);
    }
  }

  private void learnInRounds(List<Answer> answers, int size) {
    for (int start = 0; start < answers.size(); start += size) {
      learnRound(answers.subList(start, Math.min(answers.size(), start + size)));
    }
  }

  private void learnRound(List<Answer> answers) {
    Answer first = answers.getFirst();
    List<Lesson> round = new ArrayList<>(answers.size());
    for (Answer answer : answers) {
      round.add(new Lesson(answer, featuresOf(answer.features()), Notes.of(answer.surroundings())));
    }
    if (labels > 0 && isFairTest(first)) {
      judge(round);
    }
    anyAsked |= !first.isFree();
    lastCode = first.label();
    SplittableRandom random = nextRandom().split();
    for (Lesson lesson : round) {
      int label = classes.learn(lesson.answer().label());
      view.learn(lesson.features(), label, random);
      surplus.count(label, first.isFree());
    }
    labels += round.size();
    double work = effort.forRound(first, round.size(), labels);
    view.revise(work, random);
    order.learn(round, work, random);
  }

  /**
   * Labels given freely are no sample of the stream, so they judge only for want of others. A label
   * of the warm-up that repeats the last would flatter the short memories.
   */
  private boolean isFairTest(Answer answer) {
    return answer.isFree() ? !anyAsked : !answer.warmup() || answer.label() != lastCode;
  }

  private void judge(List<Lesson> round) {
    round.replaceAll(this::withBallots);
    boolean alone = round.size() == 1 && !round.getFirst().answer().warmup();
    double pace = alone ? 1 : PACE_TOGETHER;
    for (Lesson lesson : round) {
      Answer answer = lesson.answer();
      Verdict verdict = Verdict.of(lesson.notes().plainVerdict(), Calibration.PLAIN_KINDS);
      view.judge(lesson.notes().plainBallots(), verdict, answer.label(), pace);
      order.judge(lesson, verdict, pace);
      // The warm-up's rows are neighbours, and far easier to predict than later ones.
      if (!answer.warmup()) {
        alarm.hear(calibration.probabilities(verdict), verdict.candidateFor(answer.label()));
        calibration.learn(verdict, answer, pace);
      }
    }
  }

  /** The members are polled now if they were not when the row was asked for. */
  private Lesson withBallots(Lesson lesson) {
    return lesson.notes().plainVerdict().length > 0
        ? lesson
        : new Lesson(lesson.answer(), lesson.features(), polled(lesson.features(), lesson.notes()));
  }

  /** The notes, with what the members now say of the row. */
  private Notes polled(double[] features, Notes notes) {
    List<double[]> ballots = new ArrayList<>();
    double[] votes = view.poll(features, classes.size(), ballots);
    Verdict verdict = calibration.opinion(cluesFrom(votes), classes).verdict();
    return new Notes(
        notes.neighbours(),
        notes.verdict(),
        verdict.numbers(),
        verdict.onCandidates(ballots, classes),
        order.poll(features, notes.neighbours(), verdict));
  }

  private double[][] cluesFrom(double[] votes) {
    return new double[][] {Calibration.logs(votes), surplus.clue()};
  }

  /** Steps count down, to keep clear of the strategy's, which count up from the same seed. */
  private SplittableRandom nextRandom() {
    return Seeds.forStep(seed, -1 - labels);
  }

  private double[] featuresOf(Instance row) {
    if (view == null) {
      boolean[] nominal = Features.nominal(row);
      Tail tail = new Tail(Features.of(row), nominal.length);
      view = View.plain(nominal, design, Machines.suitedTo(nominal, tail));
      // The second view reads no tail, and without that its opinion is worth little.
      Design ordered = tail.exists() ? design.without(Part.SECOND_VIEW) : design;
      order = new Order(nominal, ordered, classes, neighbours, chain);
    }
    return Features.of(row);
  }
}
