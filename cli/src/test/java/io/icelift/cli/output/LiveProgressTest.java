package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.run.RunListener;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LiveProgressTest {
  @Test
  void staysWithinTheScreenAndErasesItself() {
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    List<String> codes = IntStream.range(0, 30).mapToObj(i -> "订单\n".repeat(9) + i).toList();

    try (LiveProgress progress =
        new LiveProgress(new Console(OutputStream.nullOutputStream(), terminal))) {
      progress.runStarted(new RunListener.Start("r", "m", 1, LocalDate.EPOCH, codes, null));
      codes.forEach(progress::subTaskStarted);
      terminal.reset();
      progress.draw(new Screen(6, 40));

      assertThat(terminal.toString(UTF_8).lines())
          .hasSize(5)
          .allMatch(line -> Text.width(line) < 40)
          .endsWith("0 of 30 done, 30 running");
    }
    assertThat(terminal.toString(UTF_8)).endsWith("\r\033[5A\033[J");
  }
}
