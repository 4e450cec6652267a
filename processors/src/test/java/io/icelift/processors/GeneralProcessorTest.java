package io.icelift.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.SubRow;
import io.icelift.error.Problem;
import java.util.List;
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

  @Test
  void aTablesYamlIsSentToCreateTable() {
    assertThat(problems("table_name: a.t", null, null, null, null))
        .singleElement()
        .asString()
        .contains("Set processor to CreateTable");
  }

  private static List<Problem> problems(
      String sql, String incrField, String mode, String key, String partitionBy) {
    return new GeneralProcessor()
        .validate(
            Configs.of(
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
                    null)));
  }
}
