// Lists the documents that hold each word, in ascending order.
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

public final class InvertedIndex {
  public static final class Words extends Mapper<Object, Text, Text, IntWritable> {
    private final Text word = new Text();
    private final IntWritable id = new IntWritable();

    @Override
    protected void map(Object offset, Text text, Context context) throws IOException, InterruptedException {
      String line = text.toString();
      int tab = line.indexOf('\t');
      id.set(Integer.parseInt(line.substring(0, tab)));
      for (String each : new HashSet<>(Arrays.asList(line.substring(tab + 1).split(" ")))) {
        word.set(each);
        context.write(word, id);
      }
    }
  }

  public static final class Postings extends Reducer<Text, IntWritable, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<IntWritable> ids, Context context)
        throws IOException, InterruptedException {
      IntStream.Builder all = IntStream.builder();
      for (IntWritable id : ids) all.add(id.get());
      context.write(word, new Text(all.build().sorted().mapToObj(Integer::toString).collect(Collectors.joining(","))));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Jobs.create(args, Text.class, IntWritable.class);
    job.setMapperClass(Words.class);
    job.setReducerClass(Postings.class);
    Jobs.run(job);
  }
}
