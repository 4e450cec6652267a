package io.icelift.dist.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;

/** A real YARN on loopback: its two managers are in this JVM, and its containers are processes. */
public final class Yarn implements AutoCloseable {
  private final MiniYARNCluster cluster = new MiniYARNCluster("yarn", 1, 1, 1);
  private final Path configuration;

  /** Starts it, and writes its clients' configuration into the directory. */
  public Yarn(Path directory) throws Exception {
    YarnConfiguration settings = new YarnConfiguration();
    Map.of(
            "yarn.resourcemanager.bind-host", "127.0.0.1",
            "yarn.nodemanager.bind-host", "127.0.0.1",
            "yarn.nodemanager.disk-health-checker.enable", "false",
            "yarn.nodemanager.pmem-check-enabled", "false",
            "yarn.nodemanager.vmem-check-enabled", "false",
            // Keeps the containers' launch scripts for a test to read.
            "yarn.nodemanager.delete.debug-delay-sec", "3600",
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100",
            "yarn.scheduler.capacity.root.queues", "default",
            "yarn.scheduler.capacity.root.default.capacity", "100",
            "yarn.scheduler.capacity.maximum-am-resource-percent", "1")
        .forEach(settings::set);
    cluster.init(settings);
    cluster.start();
    if (!cluster.waitForNodeManagersToConnect(60_000)) {
      throw new IOException("The NodeManager did not connect");
    }
    configuration = Files.createDirectories(directory);
    try (OutputStream file = Files.newOutputStream(directory.resolve("yarn-site.xml"))) {
      cluster.getConfig().writeXml(file);
    }
  }

  /** For {@code HADOOP_CONF_DIR}. */
  public Path configuration() {
    return configuration;
  }

  /** Holds the containers' files and logs. */
  public Path nodeDirectory() {
    return cluster.getTestWorkDir().toPath();
  }

  public RMApp application(String id) {
    return cluster
        .getResourceManager()
        .getRMContext()
        .getRMApps()
        .get(ApplicationId.fromString(id));
  }

  @Override
  public void close() {
    cluster.stop();
  }
}
