package io.icelift.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A real HDFS on loopback: one NameNode and one DataNode, in this JVM. */
public final class Hdfs implements AutoCloseable {
  private final MiniDFSCluster cluster;
  private final String uri;

  /** Starts it, with its storage in the directory. */
  public Hdfs(java.nio.file.Path directory) throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("dfs.heartbeat.interval", "1s");
    configuration.set("dfs.blockreport.initialDelay", "0s");
    // A writer polls for its last block, at first after 400 ms.
    configuration.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 20);
    configuration.setInt("dfs.client.block.write.locateFollowingBlock.retries", 10);
    cluster = new MiniDFSCluster.Builder(configuration, directory.toFile()).build();
    uri = "hdfs://127.0.0.1:" + cluster.getNameNodePort();
  }

  /** The full name of an absolute path. */
  public String uri(String path) {
    return uri + path;
  }

  public DistributedFileSystem fileSystem() throws IOException {
    return cluster.getFileSystem();
  }

  /** Creates or overwrites a file, and the directories above it. */
  public FSDataOutputStream create(String path) throws IOException {
    return fileSystem().create(new Path(path));
  }

  public void delete(String path) throws IOException {
    fileSystem().delete(new Path(path), /* recursive= */ true);
  }

  public void write(String path, String text) throws IOException {
    try (OutputStream file = create(path)) {
      file.write(text.getBytes(UTF_8));
    }
  }

  public String read(String path) throws IOException {
    try (InputStream file = fileSystem().open(new Path(path))) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }

  public void stopNameNode() {
    cluster.shutdownNameNode(0);
  }

  /** Starts it again on the same port, and waits until it has left safe mode. */
  public void restartNameNode() throws IOException {
    cluster.restartNameNode(0, /* waitActive= */ true);
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}
