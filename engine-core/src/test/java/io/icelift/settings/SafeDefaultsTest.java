package io.icelift.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SafeDefaultsTest {
  private static final String TOKENS = "tokens: [{name: a, role: admin, token: long-enough}]";

  @TempDir Path directory;

  @Test
  void tokensCrossNoNetworkInTheClear() throws IOException {
    assertThatThrownBy(() -> server("host: 0.0.0.0, " + TOKENS))
        .hasMessageContainingAll("server.host", "in the clear", "behind_tls_proxy");
    assertThat(server("host: 0.0.0.0, behind_tls_proxy: true, " + TOKENS).host())
        .isEqualTo("0.0.0.0");
    assertThat(server("host: localhost, " + TOKENS).host()).isEqualTo("localhost");
  }

  @Test
  void aShortTokenIsRefusedUnseen() {
    assertThatThrownBy(() -> server(TOKENS.replace("long-enough", "s3cr")))
        .hasMessageContaining("at least 10")
        .hasMessageNotContaining("s3cr");
  }

  @Test
  void anH2FileOfTheSettingsIsServedOnLoopback() throws IOException {
    server("");
    assertThat(System.getProperty("h2.bindAddress")).isEqualTo("127.0.0.1");
  }

  @Test
  void sparkHidesTheSecretsThatItDoesNotKnow() {
    String key = "spark.hadoop.fs.azure.account.key.a";
    Pattern hidden =
        Pattern.compile(
            SparkRedaction.covering(
                Map.of(key, "x", "spark.a", "jdbc:x://u:pw@h/d", "spark.b", "plain")));

    assertThat(hidden.asPredicate())
        .accepts(key, "fs.azure.account.key.a", "spark.a", "my.token")
        .rejects("spark.b");
  }

  @Test
  void aParameterIsNoPlaceForASecret() {
    Secrets.refuseAsParameter("region=password");
    assertThatThrownBy(() -> Secrets.refuseAsParameter("db_password=hunter2"))
        .hasMessageContaining("db_password names a secret")
        .hasMessageNotContaining("hunter2");
  }

  private ServerSettings server(String entries) throws IOException {
    String text = "config_db: {url: 'jdbc:h2:mem:x'}\nserver: {" + entries + "}";
    return SettingsFile.parse(Files.writeString(directory.resolve("icelift.yaml"), text)).server();
  }
}
