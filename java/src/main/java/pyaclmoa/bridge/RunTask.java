package pyaclmoa.bridge;

import java.io.NotSerializableException;
import moa.core.Measurement;
import moa.options.ClassOption;
import moa.tasks.AbstractTask;
import moa.tasks.FailedTaskReport;
import moa.tasks.MainTask;
import moa.tasks.meta.MetaMainTask;

/** Runs a MOA task. Unlike {@code moa.DoTask}, it fails with one line and a non-zero status. */
public final class RunTask {
  private RunTask() {}

  public static void main(String[] arguments) {
    try {
      AbstractTask task = parse(String.join(" ", arguments).strip());
      task.prepareForUse();
      System.out.println(describe(task.doTask()));
      System.exit(0);
    } catch (Throwable failure) {
      while (failure.getCause() != null) {
        failure = failure.getCause();
      }
      String reason = failure.getMessage() == null ? failure.toString() : failure.getMessage();
      if (failure instanceof NotSerializableException) {
        reason = "MOA cannot copy a learner that holds " + reason + ": put it under ALPaced.";
      }
      System.err.println("error: " + reason.strip().lines().findFirst().orElse(""));
      System.exit(1);
    }
  }

  /** MOA resolves a short name against the required type's package, and has two for tasks. */
  private static AbstractTask parse(String command) throws Exception {
    String path = "/moa/tasks/meta/" + command.split(" ")[0] + ".class";
    Class<?> type = RunTask.class.getResource(path) == null ? MainTask.class : MetaMainTask.class;
    return (AbstractTask) ClassOption.cliStringToObject(command, type, null);
  }

  private static String describe(Object result) throws Throwable {
    if (result instanceof FailedTaskReport report) {
      throw report.getFailureReason();
    }
    if (result == null) {
      throw new IllegalStateException("The task gave no result: run its subtask alone to see why.");
    }
    if (result instanceof Measurement[] measurements) {
      StringBuilder text = new StringBuilder();
      Measurement.getMeasurementsDescription(measurements, text, 0);
      return text.toString();
    }
    return result.toString();
  }
}
