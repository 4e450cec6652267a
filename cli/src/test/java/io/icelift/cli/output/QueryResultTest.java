package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueryResultTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Console console = new Console(out, OutputStream.nullOutputStream());

  @Test
  void printsEveryRowOfALongResult() {
    result(2500).printTable(console);

    assertThat(out.toString(UTF_8).lines())
        .hasSize(2502)
        .contains("   1  NULL  0.00000001")
        .endsWith("2500  NULL  0.00002500");
  }

  @Test
  void keepsTypesInJson() {
    result(1).printJson(console);

    assertThat(out.toString(UTF_8))
        .isEqualTo("{\"columns\":[\"id\",\"note\",\"rate\"],\"rows\":[[1,null,0.00000001]]}\n");
  }

  @Test
  void cellsAreEscapedButNeverMasked() {
    Secrets.register("918273");
    List<List<Object>> rows = List.of(List.of(918273, "918273?token=a\033\n"));

    new QueryResult(List.of("id", "url"), rows.iterator()).printTable(console);
    new QueryResult(List.of("id", "url"), rows.iterator()).printJson(console);

    assertThat(out.toString(UTF_8).lines())
        .endsWith(
            "918273  918273?token=a\\u001b\\n",
            "{\"columns\":[\"id\",\"url\"],\"rows\":[[918273,\"918273?token=a\\u001B\\n\"]]}");
  }

  private static QueryResult result(int rows) {
    return new QueryResult(
        List.of("id", "note", "rate"),
        IntStream.rangeClosed(1, rows)
            .mapToObj(i -> Arrays.<Object>asList(i, null, BigDecimal.valueOf(i, 8)))
            .iterator());
  }
}
