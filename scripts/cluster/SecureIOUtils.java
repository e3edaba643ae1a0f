// With Kerberos on, Hadoop's class of this name checks each shuffle and log file's owner through libhadoop.so, and fails
// without it. Maven carries no such library, so the test cluster's NodeManagers load this, which checks through java.nio.
package org.apache.hadoop.io;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

public class SecureIOUtils {
  public static RandomAccessFile openForRandomRead(File file, String mode, String owner, String group) throws IOException {
    return new RandomAccessFile(ownedBy(owner, file), mode);
  }

  public static FileInputStream openForRead(File file, String owner, String group) throws IOException {
    return new FileInputStream(ownedBy(owner, file));
  }

  public static FSDataInputStream openFSDataInputStream(File file, String owner, String group) throws IOException {
    return FileSystem.getLocal(new Configuration()).getRaw().open(new Path(ownedBy(owner, file).getAbsolutePath()));
  }

  private static File ownedBy(String owner, File file) throws IOException {
    if (owner == null || Files.getOwner(file.toPath()).getName().equals(owner)) return file;
    throw new IOException(file + " does not belong to " + owner);
  }
}
