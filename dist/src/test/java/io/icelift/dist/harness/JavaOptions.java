package io.icelift.dist.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Options for the many short-lived JVMs of these tests, which spend most of their time starting.
 */
public final class JavaOptions {
  /** They end before optimized code, or a concurrent collector, would pay for itself. */
  public static final String QUICK =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -XX:MetaspaceSize=256m";

  /** Set by {@code scripts/test}. A single test would not earn back the archive of classes. */
  private static final boolean SHARE_CLASSES = Boolean.getBoolean("icelift.share.classes");

  private static final Map<Path, String> BY_LAUNCHER = new HashMap<>();

  private JavaOptions() {}

  /** The {@code ICELIFT_JAVA_OPTS} for this {@code bin/icelift}. */
  public static synchronized String of(Path launcher) throws IOException, InterruptedException {
    if (SHARE_CLASSES && !BY_LAUNCHER.containsKey(launcher)) {
      BY_LAUNCHER.put(launcher, sharingTheClassesOfADemo(launcher));
    }
    return BY_LAUNCHER.getOrDefault(launcher, QUICK);
  }

  private static String sharingTheClassesOfADemo(Path launcher)
      throws IOException, InterruptedException {
    Path classes = Files.createTempFile("icelift", ".jsa");
    classes.toFile().deleteOnExit();
    // On another class path, as that of serve, the JVM passes over the archive and would say so.
    String options = QUICK + " -Xlog:cds*=off";
    Command.of(Files.createTempDirectory(Artifacts.appJar().getParent(), "demo"), launcher)
        .with("demo")
        .withVariable("ICELIFT_JAVA_OPTS", options + " -XX:ArchiveClassesAtExit=" + classes)
        .run()
        .assertStatus(0);
    return options
        + " -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 -XX:SharedArchiveFile="
        + classes;
  }
}
