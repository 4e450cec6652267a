package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Secrets;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Console console = new Console(out, err);

  record Sample(String jdbcUrl, String note, Instant startedAt, BigDecimal amount) {}

  @Test
  void masksSecretsOnBothStreams() {
    Secrets.register("console-secret");

    console.print("结果 console-secret");
    console.log("at jdbc:mysql://db/etl?password=other");

    assertThat(out.toString(UTF_8)).isEqualTo("结果 ***\n");
    assertThat(err.toString(UTF_8)).isEqualTo("at jdbc:mysql://db/etl?password=***\n");
  }

  @Test
  void jsonStaysValidWhenSecretsAreMasked() {
    Secrets.register("with\"quote");

    console.printJson(
        new Sample(
            "jdbc:x?password=p", "with\"quote\u009b", Instant.EPOCH, new BigDecimal("1E-10")));

    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            {"jdbc_url":"jdbc:x?password=***","note":"***\\u009b",\
            "started_at":"1970-01-01T00:00:00Z","amount":0.0000000001}
            """);
  }

  @Test
  void logLinesGoAboveTheFooter() {
    console.showFooter(List.of("one", "two"));
    console.log("line");
    console.showFooter(List.of());

    String erase = "\r\033[2A\033[J";
    assertThat(err.toString(UTF_8)).isEqualTo("one\ntwo\n" + erase + "line\none\ntwo\n" + erase);
  }
}
