// Counts each user's sessions with a secondary sort.
import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

public final class Sessions {
  private static final long PAUSE_MS = 30 * 60 * 1000;

  public static final class Clicks extends Mapper<Object, Text, TextAndLong, NullWritable> {
    private final TextAndLong click = new TextAndLong();

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      click.text.set(fields[0]);
      click.number = Long.parseLong(fields[1]);
      context.write(click, NullWritable.get());
    }
  }

  public static final class Count extends Reducer<TextAndLong, NullWritable, Text, LongWritable> {
    @Override
    protected void reduce(TextAndLong click, Iterable<NullWritable> values, Context context)
        throws IOException, InterruptedException {
      long sessions = 0;
      long previous = 0;
      // Hadoop refills the key at each value.
      for (NullWritable value : values) {
        if (sessions == 0 || click.number - previous > PAUSE_MS) sessions++;
        previous = click.number;
      }
      context.write(click.text, new LongWritable(sessions));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Jobs.create(args, TextAndLong.class, NullWritable.class);
    TextAndLong.sortAndGroup(job);
    job.setMapperClass(Clicks.class);
    job.setReducerClass(Count.class);
    Jobs.run(job);
  }
}
