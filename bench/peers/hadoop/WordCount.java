// Counts each word, with Hadoop's own mapper and reducer for the purpose.
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

public final class WordCount {
  public static void main(String[] args) throws Exception {
    Job job = Jobs.create(args, Text.class, IntWritable.class);
    job.setMapperClass(TokenCounterMapper.class);
    job.setCombinerClass(IntSumReducer.class);
    job.setReducerClass(IntSumReducer.class);
    Jobs.run(job);
  }
}
