// Joins clicks to users on the reduce side, and writes each click's user, country and page.
// A secondary sort puts the user's record first, so the reducer holds no clicks.
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

public final class Join {
  private static final long USER = 0;
  private static final long CLICK = 1;

  public static final class Tag extends Mapper<Object, Text, TextAndLong, Text> {
    private final TextAndLong key = new TextAndLong();
    private final Text countryOrPage = new Text();

    @Override
    protected void setup(Context context) {
      key.number = ((FileSplit) context.getInputSplit()).getPath().getName().equals("users.tsv") ? USER : CLICK;
    }

    @Override
    protected void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      key.text.set(fields[0]);
      countryOrPage.set(fields[2]);
      context.write(key, countryOrPage);
    }
  }

  public static final class Match extends Reducer<TextAndLong, Text, Text, Text> {
    private final Text userAndCountry = new Text();

    @Override
    protected void reduce(TextAndLong key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      if (key.number != USER) return;
      // Hadoop refills the key at each value.
      for (Text value : values) {
        if (key.number == USER) userAndCountry.set(key.text + "\t" + value);
        else context.write(userAndCountry, value);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Jobs.create(args, TextAndLong.class, Text.class);
    TextAndLong.sortAndGroup(job);
    job.setMapperClass(Tag.class);
    job.setReducerClass(Match.class);
    Jobs.run(job);
  }
}
