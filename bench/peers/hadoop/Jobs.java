// What the Hadoop jobs share: the command line (generic options, inputs, output) and running to the end.
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

final class Jobs {
  static Job create(String[] args, Class<?> key, Class<?> value) throws IOException {
    GenericOptionsParser parser = new GenericOptionsParser(args);
    String[] paths = parser.getRemainingArgs();
    Job job = Job.getInstance(parser.getConfiguration());
    for (int i = 0; i < paths.length - 1; i++) FileInputFormat.addInputPath(job, new Path(paths[i]));
    FileOutputFormat.setOutputPath(job, new Path(paths[paths.length - 1]));
    job.setMapOutputKeyClass(key);
    job.setMapOutputValueClass(value);
    return job;
  }

  static void run(Job job) throws Exception {
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
