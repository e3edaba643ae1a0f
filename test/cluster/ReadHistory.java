// Prints what Hadoop's JobHistoryParser makes of each file, one fact a line.
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser;

public class ReadHistory {
  public static void main(String[] files) throws Exception {
    for (String file : files) {
      var parser = new JobHistoryParser(FileSystem.getLocal(new Configuration()), file);
      var job = parser.parse();
      // The parser keeps quiet about a file that it could read only in part.
      if (parser.getParseException() != null) throw parser.getParseException();
      print(job.getJobId(), job.getJobname(), job.getJobStatus(), job.getSubmitTime(), job.getFinishTime());
      if (job.getJobStatus().equals("SUCCEEDED")) {
        var counters = job.getTotalCounters();
        print(counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue(), counters.findCounter("mine", "lines").getValue());
      }
      for (var task : new TreeMap<>(job.getAllTasks()).values()) {
        print(task.getTaskId(), task.getTaskStatus());
        for (var attempt : new TreeMap<>(task.getAllTaskAttempts()).values()) {
          String error = attempt.getError().lines().findFirst().orElse("");
          print(attempt.getAttemptId(), attempt.getTaskStatus(), attempt.getHostname(), attempt.getFinishTime(), error);
        }
      }
    }
  }

  private static void print(Object... facts) {
    System.out.println(java.util.Arrays.toString(facts));
  }
}
