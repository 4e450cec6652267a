package io.icelift.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.error.Problem;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GeneralProcessorTest {
  private static final String SCRIPT = "DELETE FROM lake.a.t";

  @Test
  void statementsRefuseTheColumnsOfALoad() {
    assertThat(problems(SCRIPT, null, null, null, null)).isEmpty();
    assertThat(problems(SCRIPT, "ts", "upsert", "id", "day(ts)"))
        .extracting(Problem::column)
        .containsExactly("incr_field", "write_mode", "key_fields", "partition_by");
  }

  @Test
  void aMisspeltQueryIsToldThatItWasReadAsACondition() {
    assertThat(problems("SELCT * FROM x", null, null, null, null))
        .singleElement()
        .asString()
        .contains("starts with 'SELCT'", "read as a condition");
  }

  private static List<Problem> problems(
      String sql, String incrField, String mode, String key, String partitionBy) {
    MainTask main =
        MainTask.parse(new MainRow("m", null, null, null, null, null, null, "sync_deletes: true"))
            .orElseThrow();
    SubRow row =
        new SubRow(
            "s",
            "m",
            null,
            "lake.a.t",
            incrField,
            sql,
            null,
            null,
            null,
            null,
            null,
            null,
            key,
            mode,
            partitionBy,
            null);
    return new GeneralProcessor()
        .validate(
            new SubTaskParser(main, new Datasources(List.of()), Set.of("lake"))
                .parse(row)
                .config());
  }
}
