package io.icelift.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.MainTask.EngineType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What users' own SQL means, whichever engine runs it. */
class StatementContractTest extends SiteTestBase {
  @ParameterizedTest
  @EnumSource
  void statementsChangeTheBusinessZonesDaysAlsoAfterUse(EngineType engine) {
    open(engine)
        .sub(
            "days",
            "target_table",
            null,
            "custom_sql",
            """
        DELETE FROM ~.t WHERE CAST(seen AS DATE) = DATE '2024-03-02';
        USE ~;
        UPDATE t SET seen = seen, n = hour(seen) WHERE id IN (SELECT id FROM t WHERE day(seen) = 3);
        MERGE INTO t a USING (WITH t AS (SELECT 5 AS h) SELECT h FROM t) s ON hour(a.seen) = s.h
        WHEN MATCHED THEN UPDATE SET id = 30, n = -a.n
        WHEN NOT MATCHED THEN INSERT (id, seen, n) VALUES (0, NULL, 0)""");
    site.sql(
        """
        CREATE TABLE ~.t USING iceberg AS SELECT * FROM VALUES (1, TIMESTAMP '2024-03-01 15:00:00Z', 0),
        (2, TIMESTAMP '2024-03-01 19:00:00Z', 0), (3, TIMESTAMP '2024-03-02 21:00:00Z', 0) AS v(id, seen, n)""");
    site.run("days");
    assertThat(site.rows("t", "id, n")).containsExactlyInAnyOrder("1|0", "30|-5");
  }

  @ParameterizedTest
  @EnumSource
  void aQueryComparesTextBytewiseWhateverMySqlsCollation(EngineType engine) {
    open(engine)
        .sub(
            "counted",
            "custom_sql",
            """
        SELECT 'equal' AS test, count(*) AS n FROM shop.events WHERE status = 'a'
        UNION ALL SELECT 'other', count(*) FROM shop.events WHERE status <> 'a'
        UNION ALL SELECT 'below', count(*) FROM shop.events WHERE status < 'a'
        UNION ALL SELECT 'like', count(*) FROM shop.events WHERE status LIKE 'b%'
        UNION ALL SELECT 'distinct', count(DISTINCT status) FROM shop.events
        UNION ALL SELECT 'groups', count(*) FROM (SELECT status FROM shop.events GROUP BY status) g
        UNION ALL SELECT 'joined', count(*) FROM shop.events a JOIN shop.events b ON a.status = b.status
        UNION ALL SELECT min(status), 0 FROM shop.events WHERE id <> 2
        UNION ALL SELECT 'first', id FROM (SELECT id FROM shop.events WHERE id <> 2 ORDER BY status LIMIT 1) f""");
    write("events", "1 a 01", "2 A 01", "3 B 01");
    site.run("counted");
    assertThat(site.rows("counted", "test, n"))
        .containsExactlyInAnyOrder(
            "equal|1",
            "other|2",
            "below|2",
            "like|0",
            "distinct|3",
            "groups|3",
            "joined|3",
            "B|0",
            "first|3");
  }
}
