// Counts each pair of neighbouring words.
import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public final class WordPairs {
  public static final class Pairs extends Mapper<Object, Text, Text, IntWritable> {
    private final Text pair = new Text();
    private final IntWritable one = new IntWritable(1);

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      String[] words = line.toString().split(" ");
      for (int i = 1; i < words.length; i++) {
        pair.set(words[i - 1] + " " + words[i]);
        context.write(pair, one);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Jobs.create(args, Text.class, IntWritable.class);
    job.setMapperClass(Pairs.class);
    job.setCombinerClass(IntSumReducer.class);
    job.setReducerClass(IntSumReducer.class);
    Jobs.run(job);
  }
}
