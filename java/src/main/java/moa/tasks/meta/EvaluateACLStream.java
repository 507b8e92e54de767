package moa.tasks.meta;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import java.util.Optional;
import moa.classifiers.active.ALClassifier;
import moa.core.ObjectRepository;
import moa.evaluation.ALClassificationPerformanceEvaluator;
import moa.options.ClassOption;
import moa.streams.ExampleStream;
import moa.tasks.TaskMonitor;
import pyaclmoa.engine.Guests;
import pyaclmoa.engine.Heap;
import pyaclmoa.evaluation.Evaluation;
import pyaclmoa.evaluation.TaskCurve;

/** Runs an {@link Evaluation} as a MOA task, with the flags of the task that it extends. */
public class EvaluateACLStream extends ALPrequentialEvaluationTask {
  private static final long serialVersionUID = 1L;
  private static final long NANOS_BETWEEN_UPDATES = 100_000_000;

  public final IntOption warmupOption =
      new IntOption(
          "warmup", 'n', "Rows learnt at the start and not scored.", 500, 0, Integer.MAX_VALUE);

  public final IntOption seedOption =
      new IntOption("seed", 'r', "Seeds the strategy and every nested learner.", 1);

  public final FloatOption labelNoiseOption =
      new FloatOption("labelNoise", 'z', "The chance that a label is taught as another.", 0, 0, 1);

  public EvaluateACLStream() {
    learnerOption = withDefault(learnerOption, "ACLStream");
    evaluatorOption = withDefault(evaluatorOption, "ALWholeRunEvaluator");
    sampleFrequencyOption =
        new IntOption(
            "sampleFrequency",
            'f',
            "Scored rows between curve entries.",
            1000,
            1,
            Integer.MAX_VALUE);
  }

  private static ClassOption withDefault(ClassOption option, String value) {
    return new ClassOption(
        option.getName(),
        option.getCLIChar(),
        option.getPurpose(),
        option.getRequiredType(),
        value);
  }

  @Override
  public String getPurposeString() {
    return "Evaluates any active learner over a whole stream, after a warm-up, with a real seed.";
  }

  @Override
  protected Object doMainTask(TaskMonitor monitor, ObjectRepository repository) {
    var stream = (ExampleStream<?>) getPreparedClassOption(streamOption);
    var learner = (ALClassifier) getPreparedClassOption(learnerOption);
    var evaluator = (ALClassificationPerformanceEvaluator) getPreparedClassOption(evaluatorOption);
    var evaluation =
        new Evaluation(
            learner,
            evaluator,
            stream.getHeader(),
            warmupOption.getValue(),
            seedOption.getValue(),
            Guests.NONE);
    evaluation.addLabelNoise(labelNoiseOption.getValue());
    var curve =
        new TaskCurve(
            evaluation, evaluator, learner, Optional.ofNullable(dumpFileOption.getFile()));

    monitor.setCurrentActivity("Evaluating learner...", -1);
    long mostRows = limit(instanceLimitOption);
    long nextUpdate = System.nanoTime();
    for (long rows = 0; rows < mostRows && stream.hasMoreInstances(); rows++) {
      Instance row = (Instance) stream.nextInstance().getData();
      // An entry waits for the next scored row, because the end of the run may add requests to it.
      if (evaluation.rowsScored() % sampleFrequencyOption.getValue() == 0
          && !row.classIsMissing()) {
        curve.record();
      }
      evaluation.process(row);
      if (rows % INSTANCES_BETWEEN_MONITOR_UPDATES == 0 && System.nanoTime() >= nextUpdate) {
        if (monitor.taskShouldAbort()) { // Also waits here while the task is paused.
          return null;
        }
        if (curve.cpuSeconds() >= limit(timeLimitOption)) {
          break;
        }
        monitor.setCurrentActivityFractionComplete(fractionDone(stream, rows, mostRows));
        if (!curve.isEmpty() && (monitor.resultPreviewRequested() || isSubtask())) {
          monitor.setLatestResultPreview(curve.snapshot());
        }
        Heap.tidy();
        nextUpdate = System.nanoTime() + NANOS_BETWEEN_UPDATES;
      }
    }
    evaluation.finish();
    curve.record();
    // A sweep reads a finished subtask's last preview in preference to its result.
    var result = curve.snapshot();
    monitor.setLatestResultPreview(result);
    return result;
  }

  private static long limit(IntOption option) {
    return option.getValue() < 0 ? Long.MAX_VALUE : option.getValue();
  }

  private static double fractionDone(ExampleStream<?> stream, long rows, long mostRows) {
    long remaining = stream.estimatedRemainingInstances();
    long total = remaining > 0 ? Math.min(mostRows, rows + remaining) : mostRows;
    return total == Long.MAX_VALUE ? -1 : (double) rows / total;
  }
}
