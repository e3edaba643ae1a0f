// Writes lines in the format that the properties choose, then reads them back and counts the lines of each length.
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

public final class RoundTrip {
  public static final class Copy extends Mapper<LongWritable, Text, NullWritable, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      context.write(NullWritable.get(), line);
    }
  }

  // Counts in the mapper, so that the time goes to the format and not to the sort.
  public static final class Count extends Mapper<Object, Text, IntWritable, LongWritable> {
    private final Map<Integer, long[]> counts = new HashMap<>();

    @Override
    protected void map(Object key, Text line, Context context) {
      counts.computeIfAbsent(line.getLength(), length -> new long[1])[0]++;
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (var count : counts.entrySet()) {
        context.write(new IntWritable(count.getKey()), new LongWritable(count.getValue()[0]));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Path written = new Path("written");
    Job write = Jobs.create(args, NullWritable.class, Text.class);
    write.setMapperClass(Copy.class);
    write.setOutputKeyClass(NullWritable.class);
    write.setNumReduceTasks(0);
    FileOutputFormat.setOutputPath(write, written);

    Job read = Jobs.create(args, IntWritable.class, LongWritable.class);
    read.setMapperClass(Count.class);
    read.setReducerClass(LongSumReducer.class);
    read.getConfiguration().setInt("mapreduce.task.io.sort.mb", 1);
    FileInputFormat.setInputPaths(read, written);
    FileOutputFormat.setCompressOutput(read, false);

    if (write.getConfiguration().getBoolean("roundtrip.sequence", false)) {
      write.setOutputFormatClass(SequenceFileOutputFormat.class);
      read.setInputFormatClass(SequenceFileInputFormat.class);
    }
    if (!write.waitForCompletion(false)) System.exit(1);
    Jobs.run(read);
  }
}
