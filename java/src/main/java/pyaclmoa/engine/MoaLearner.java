package pyaclmoa.engine;

import com.github.javacliparser.ListOption;
import com.github.javacliparser.Option;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.drift.DriftDetectionMethodClassifier;
import moa.classifiers.meta.WEKAClassifier;
import moa.core.Measurement;
import moa.options.ClassOption;

/**
 * Any MOA classifier, made safe to nest: it takes its header from the first row, counts its drifts,
 * and predicts a row once however often it is asked.
 */
public final class MoaLearner extends AbstractClassifier implements Learner {
  private static final long serialVersionUID = 1L;
  private static final long IDLE_MILLISECONDS = 200;

  /** A MOA classifier around a {@link Learner}, which can take rounds and see rows. */
  public interface Wrapper {
    Learner learner();
  }

  private final Classifier classifier;
  private boolean hasHeader;
  private long drifts;
  private transient Instance lastRow;
  private transient double[] lastVotes;

  private MoaLearner(Classifier classifier) {
    this.classifier = classifier;
  }

  /** An untrained learner with the template's options, seeded at every depth. */
  public static MoaLearner like(Classifier template, int seed) {
    ClassOption option = new ClassOption("learner", 'l', "", Classifier.class, null, "none");
    option.setValueViaCLIString(ClassOption.objectToCLIString(template, Classifier.class));
    Classifier classifier = (Classifier) option.getPreMaterializedObject();
    setUp(classifier, Seeds.forMoa(seed));
    return new MoaLearner(classifier);
  }

  private static void setUp(Classifier classifier, int seed) {
    classifier.setRandomSeed(seed);
    for (Option option : classifier.getOptions().getOptionArray()) {
      for (Option each :
          option instanceof ListOption list ? list.getList() : new Option[] {option}) {
        if (each instanceof ClassOption nested
            && nested.getPreMaterializedObject() instanceof Classifier inner) {
          setUp(inner, seed);
          // MOA's drift wrapper passes no header on, and must recognise Weka's learners.
          if (classifier instanceof DriftDetectionMethodClassifier
              && !(inner instanceof WEKAClassifier)) {
            nested.setCurrentObject(new MoaLearner(inner));
          }
        }
      }
    }
    classifier.prepareForUse();
    letIdleThreadsEnd(classifier);
  }

  /** Some ensembles never stop their threads, and no process can exit while those live. */
  private static void letIdleThreadsEnd(Classifier classifier) {
    for (Class<?> type = classifier.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        try {
          if (Executor.class.isAssignableFrom(field.getType())
              && field.trySetAccessible()
              && field.get(classifier) instanceof ThreadPoolExecutor pool) {
            pool.setKeepAliveTime(IDLE_MILLISECONDS, TimeUnit.MILLISECONDS);
            pool.allowCoreThreadTimeOut(true);
          }
        } catch (IllegalAccessException impossible) {
          throw new AssertionError(impossible);
        }
      }
    }
  }

  /** The learner inside the classifier, if it is a {@link Wrapper}. */
  public Learner forEngine() {
    return classifier instanceof Wrapper own ? own.learner() : this;
  }

  @Override
  public double[] votes(Instance row) {
    return getVotesForInstance(row);
  }

  @Override
  public void learn(List<Answer> round) {
    for (Answer answer : round) {
      trainOnInstance(answer.labelled());
    }
  }

  @Override
  public long drifts() {
    return classifier instanceof Wrapper own ? own.learner().drifts() : drifts;
  }

  @Override
  public double[] getVotesForInstance(Instance row) {
    if (!trainingHasStarted()) {
      return new double[0]; // Some learners fail, or fix their classes, when asked this early.
    }
    if (row != lastRow) {
      lastVotes = classifier.getVotesForInstance(row);
      lastRow = row;
    }
    return lastVotes;
  }

  @Override
  public void trainOnInstanceImpl(Instance row) {
    if (!hasHeader) {
      classifier.setModelContext(new InstancesHeader(row.dataset()));
      hasHeader = true;
    }
    lastRow = null;
    classifier.trainOnInstance(row);
    if (classifier instanceof DriftDetectionMethodClassifier ddm && ddm.isChangeDetected()) {
      drifts++;
    }
  }

  @Override
  public void resetLearningImpl() {
    classifier.resetLearning();
    hasHeader = false;
    drifts = 0;
  }

  @Override
  public boolean isRandomizable() {
    return false;
  }

  @Override
  protected Measurement[] getModelMeasurementsImpl() {
    return new Measurement[0];
  }

  @Override
  public void getModelDescription(StringBuilder out, int indent) {
    classifier.getDescription(out, indent);
  }
}
