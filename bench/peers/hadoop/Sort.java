// Sorts lines into one order across all reducers, by cut points from a sample.
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;

public final class Sort {
  public static final class Lines extends Mapper<Text, Text, Text, NullWritable> {
    @Override
    protected void map(Text line, Text empty, Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Jobs.create(args, Text.class, NullWritable.class);
    // The sampler reads the input's keys, and in this format a line with no tab is all key.
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setMapperClass(Lines.class);
    job.setPartitionerClass(TotalOrderPartitioner.class);
    TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), new Path("cut-points"));
    InputSampler.writePartitionFile(job, new InputSampler.SplitSampler<Text, Text>(10_000, 10));
    Jobs.run(job);
  }
}
