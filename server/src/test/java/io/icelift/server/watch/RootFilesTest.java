package io.icelift.server.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RootFilesTest {
  @TempDir Path directory;

  @Test
  @Timeout(60)
  void aNameNodeThatKeepsSilentIsGivenUp() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      RootFiles files = files("hdfs://127.0.0.1:" + silent.getLocalPort() + "/etl", 1);
      assertThatThrownBy(files::exists)
          .hasMessageContaining("this scan is skipped")
          .isInstanceOfSatisfying(
              IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.EXTERNAL));
    }
  }

  @Test
  void aLocalFileThatIsGrowingIsRefused() throws IOException {
    Path file = Files.writeString(directory.resolve("f"), "- DELETE FROM t");
    CompletableFuture<YamlFile> reading =
        CompletableFuture.supplyAsync(() -> files("file:" + directory, 30).read("f"));
    while (!reading.isDone()) {
      Files.writeString(file, " ", StandardOpenOption.APPEND);
      new Cancellation().sleep(Duration.ofMillis(50));
    }
    assertThatThrownBy(reading::join).hasMessageContaining("still being written");
  }

  @Test
  void aFileOverTheLimitIsRefused() throws IOException {
    Files.write(directory.resolve("f"), new byte[(3 << 20) + 1]);
    assertThatThrownBy(() -> files("file:" + directory, 30).read("f"))
        .hasMessageContaining("at most 3 MB");
  }

  private static RootFiles files(String root, int seconds) {
    return new RootFiles(root, Map.of(), Duration.ofSeconds(seconds), new Cancellation());
  }
}
