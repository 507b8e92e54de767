package pyaclmoa.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import com.yahoo.labs.samoa.instances.SparseInstance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import moa.capabilities.Capability;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.core.SerializeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import pyaclmoa.Fixtures;

/** What MOA's tasks, its GUI and CapyMOA expect of every classifier that we ship. */
@ParameterizedClass
@ValueSource(
    strings = {
      "active.ACLStream",
      "active.ALBatchRandom",
      "active.ALPaced -l (meta.RollingEnsemble -l 64)",
      "active.ALPaced -l bayes.NaiveBayes -d 50",
      "active.ALPaced -l (meta.RollingEnsemble -l 64) -r 300",
      "active.MVC -s 200",
      "meta.RollingEnsemble -l 64"
    })
record EveryLearnerTest(String command) {
  private static final List<Instance> ROWS = Fixtures.rows("AgrawalGenerator -f 2", 2000);
  private static final InstancesHeader HEADER = (InstancesHeader) ROWS.getFirst().dataset();

  private Classifier learner(int seed) {
    Classifier learner = Fixtures.make(command, Classifier.class);
    learner.setRandomSeed(seed);
    learner.resetLearning();
    learner.setModelContext(HEADER);
    return learner;
  }

  private static List<String> votes(Classifier learner, List<Instance> rows) {
    List<String> votes = new ArrayList<>();
    for (Instance row : rows) {
      votes.add(Arrays.toString(learner.getVotesForInstance(row)));
      learner.trainOnInstance(row);
    }
    return votes;
  }

  @Test
  void theSeedDecidesTheRun() {
    assertEquals(votes(learner(2), ROWS), votes(learner(2), ROWS));
    assertNotEquals(votes(learner(2), ROWS), votes(learner(3), ROWS));
  }

  @Test
  void aResetForgetsEverything() {
    Classifier learner = learner(1);
    List<String> first = votes(learner, ROWS.subList(0, 1950));
    learner.resetLearning();
    assertEquals(first, votes(learner, ROWS.subList(0, 1950)));
  }

  @Test
  void aCopyCarriesOnAlike() {
    Classifier learner = learner(1);
    votes(learner, ROWS.subList(0, 950));
    Classifier copy = learner.copy();
    assertEquals(votes(learner, ROWS.subList(950, 2000)), votes(copy, ROWS.subList(950, 2000)));
  }

  @Test
  void predictingChangesNothing() {
    Classifier asked = learner(1);
    Classifier neverAsked = learner(1);
    for (Instance row : ROWS) {
      asked.getVotesForInstance(row);
      asked.getVotesForInstance(ROWS.getFirst());
      asked.trainOnInstance(row);
      neverAsked.trainOnInstance(row);
    }
    assertEquals(votes(neverAsked, ROWS), votes(asked, ROWS));
  }

  @Test
  void sparseRowsEqualDenseOnes() {
    List<Instance> sparse = new ArrayList<>();
    for (Instance row : ROWS) {
      int[] stored = IntStream.range(0, 10).filter(i -> row.value(i) != 0).toArray();
      double[] values = Arrays.stream(stored).mapToDouble(row::value).toArray();
      sparse.add(new SparseInstance(1, values, stored, 10));
      sparse.getLast().setDataset(HEADER);
    }
    assertEquals(votes(learner(1), ROWS), votes(learner(1), sparse));
  }

  @Test
  void memoryStaysBounded() throws Exception {
    Classifier learner = learner(1);
    IntStream.range(0, 3).forEach(pass -> ROWS.forEach(learner::trainOnInstance));
    int early = SerializeUtils.measureObjectByteSize(learner);
    IntStream.range(0, 30).forEach(pass -> ROWS.forEach(learner::trainOnInstance));
    assertTrue(SerializeUtils.measureObjectByteSize(learner) < 2 * early);
  }

  @Test
  void showsInEveryViewOfTheGui() {
    var learner = (AbstractClassifier) learner(1);
    assertTrue(learner instanceof MultiClassClassifier);
    assertTrue(learner.getCapabilities().hasCapability(Capability.VIEW_LITE));
    assertTrue(learner.getCapabilities().hasCapability(Capability.VIEW_STANDARD));
  }
}
