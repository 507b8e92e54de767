package pyaclmoa.evaluation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import moa.evaluation.preview.Preview;
import moa.evaluation.preview.PreviewCollection;
import moa.tasks.StandardTaskMonitor;
import moa.tasks.meta.ALPrequentialEvaluationTask;
import moa.tasks.meta.MetaMainTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pyaclmoa.Fixtures;

class TaskTest {
  private static final String STREAM = " -s generators.WaveformGenerator -i 2750";
  private static final String LABELS = "Abs Number of Label Acquisitions";
  private static final String ACCURACY = "classifications correct (percent)";

  private static Preview run(String task) {
    return (Preview) Fixtures.make(task, MetaMainTask.class).doTask();
  }

  private static double last(Preview curve, String name) {
    int column = List.of(curve.getMeasurementNames()).indexOf(name);
    return curve.getEntryData(curve.numEntries() - 1)[column];
  }

  @Test
  void endsWithAFinalRowInTheFormThatTheGuiDraws() {
    Preview curve = run("EvaluateACLStream" + STREAM);
    assertEquals(ALPrequentialEvaluationTask.class, curve.getTaskClass());
    assertEquals(3, curve.numEntries());
    assertEquals(2250, last(curve, "learning evaluation instances"));
    assertEquals(220 / 2250.0, last(curve, "Rel Number of Label Acquisitions"));
    assertTrue(
        List.of(curve.getMeasurementNames())
            .containsAll(
                List.of(
                    "Kappa Statistic (percent)",
                    "Kappa Temporal Statistic (percent)",
                    "model cost (RAM-Hours)",
                    "evaluation time (cpu seconds)",
                    "model serialized size (bytes)")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ACLStream", "ALBatchRandom", "ALPaced", "MVC"})
  void ourLearnersWorkUnderTheStockTask(String learner) {
    Preview stock = run("ALPrequentialEvaluationTask -f 2750 -l " + learner + STREAM);
    Preview ours = run("EvaluateACLStream -l " + learner + STREAM);
    assertEquals(last(ours, LABELS), last(stock, LABELS));
    assertEquals(
        last(ours, "classifications correct in window (percent)"), last(stock, ACCURACY), 1e-9);
  }

  @Test
  void aSweepVariesTheBudget() {
    var sweep =
        (PreviewCollection<?>)
            run("ALMultiParamTask -e (EvaluateACLStream" + STREAM + ") -v 0.05,0.2");
    assertEquals(110, last(sweep.getPreviews().getFirst(), LABELS));
    assertEquals(440, last(sweep.getPreviews().get(1), LABELS));
    assertEquals(
        last(run("EvaluateACLStream -l (ACLStream -b 0.2)" + STREAM), ACCURACY),
        last(sweep.getPreviews().get(1), ACCURACY));
  }

  @Test
  void runsInsideAPartitionedSweep() {
    String sweep = "ALMultiParamTask -e (EvaluateACLStream" + STREAM + ") -v 0.2";
    var partitions =
        (PreviewCollection<?>) run("ALPartitionEvaluationTask -k 2 -t (" + sweep + ")");
    assertEquals(2, partitions.getPreviews().size());
    partitions.getPreviews().forEach(partition -> assertEquals(440, last(partition, LABELS)));
  }

  @Test
  void stopsWhenCancelled() {
    StandardTaskMonitor monitor = new StandardTaskMonitor();
    monitor.requestCancel();
    assertNull(Fixtures.make("EvaluateACLStream -i -1", MetaMainTask.class).doTask(monitor, null));
  }

  @Test
  void dumpsEveryEntry(@TempDir Path folder) throws IOException {
    Path dump = folder.resolve("curve.csv");
    Preview curve = run("EvaluateACLStream -d (" + dump + ")" + STREAM);
    assertEquals(curve.toString().lines().toList(), Files.readAllLines(dump));
  }

  @Test
  void refusesAStreamNoLongerThanItsWarmUp() {
    var refusal =
        assertThrows(IllegalArgumentException.class, () -> run("EvaluateACLStream -i 500"));
    assertTrue(refusal.getMessage().contains("warm-up of 500"));
  }
}
