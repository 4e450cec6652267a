package io.icelift.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.TableName;
import io.icelift.error.Problem;
import io.icelift.maintain.Maintenance;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgingProcessorTest {
  private final AgingProcessor aging = new AgingProcessor();

  @Test
  void takesARowWithoutAProcessorOnlyForItsOptions() {
    assertThat(aging.match(Configs.of("lake.a.*", null, "retain_snapshots: 2w"))).isTrue();
    assertThat(aging.match(Configs.of("lake.a.t", null, null))).isFalse();
    assertThat(aging.match(Configs.of("lake.a.t", "SELECT 1", "retain: 9d"))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{time_field: ts, retain: 3m}|not a retention",
        "{time_field: ts, retain: 90}|not a retention",
        "{time_field: ts, retain: 0d}|not a retention",
        "retain: 90d|needs the column",
        "{time_field: ts, retain: 9d, time_format: yyyymmdd}|not a time format",
        "{time_field: ts, retain: 9d, time_format: YYYYMMDD}|not a time format",
        "{retain_snapshots: 2w, orphan_age: 23h}|younger than 24 hours"
      })
  void refusesOptionsThatCouldBeMisread(String options, String cause) {
    assertThat(aging.validate(Configs.of("lake.a.t", null, options)))
        .singleElement()
        .asString()
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "DELETE FROM lake.a.t WHERE|ends after WHERE",
        "DELETE FROM t WHERE a|catalog.namespace.table",
        "TRUNCATE TABLE lake.a.t|General processor",
        "CALL lake.system.rollback_to_snapshot('a.t', 1)|General processor",
        "CALL lake.system.expire_snapshots()|name the table",
        "CALL lake.system.expire_snapshots('a.t', olderthan => now())|Did you mean 'older_than'",
        "CALL lake.system.expire_snapshots('a.t', retain_last => 0)|above zero",
        "CALL lake.system.remove_orphan_files('a.t', file_list_view => 'v')|does not take",
        "ts < now()|whole DELETE and CALL"
      })
  void refusesStatementsThatItCannotGuard(String sql, String cause) {
    assertThat(aging.validate(Configs.of(null, sql, null)))
        .extracting(Problem::message)
        .singleElement()
        .asString()
        .contains(cause);
  }

  @Test
  void statementsBecomeTheOperationsOfTheDeclaredForm() {
    AgingOptions options =
        AgingOptions.of(Configs.of(null, null, "retain_snapshots: 2w").options());
    TableName table = TableName.of(List.of("lake", "a", "my t"));
    assertThat(
            new AgingScript(options, false, Instant::parse)
                .read(
                    List.of(
                        "use lake.a",
                        "delete from `my t` x where f(x.a, ')') < 1",
                        "CALL system.expire_snapshots(retain_last => 3, table => '`my t`', stream_results => true)",
                        "CALL lake.system.remove_orphan_files('a.`my t`', NULL, NULL, true)")))
        .containsExactly(
            new AgingScript.Operation(
                table, new Maintenance.DeleteWhere("f(x.a, ')') < 1", "x", false), false),
            new AgingScript.Operation(
                table, new Maintenance.ExpireSnapshots(Duration.ofDays(14), null, 3), false),
            new AgingScript.Operation(
                table, new Maintenance.RemoveOrphanFiles(Duration.ofDays(3), null), true));
  }
}
